# Walks a template's syntax tree as if every branch ran, and works out the taint of each value.

module Jobsmith
  class Flow
    # The walk follows each call into its method, which could take exponential time.
    MOST_STEPS = 300_000
    # Their block runs if a value is there, whatever it is.
    IF_PRESENT = %i[else_if_link else_if_p if_link if_p].freeze
    # Their block is kept, and may be called with anything.
    KEEP_BLOCK = %i[define_method lambda new proc].freeze

    def initialize(analysis)
      @analysis = analysis
      @variables = Variables.new
      @methods = {}
      @callers = []
      @conditions = @seen = Taint::NONE
      @steps = 0
    end

    def follow(scope)
      Syntax.each_node(scope) do |node|
        next unless %i[DEFN DEFS].include?(node.type)

        name, body = node.children.last(2)
        (@methods[name == :initialize ? :new : name] ||= []) << Syntax::Body.new(body)
      end
      run_method(Syntax::Body.new(scope), [], Taint::NONE)
    end

    private

    def value(node)
      return Taint::NONE unless node.is_a?(Syntax::Node)
      raise "the template is too large to follow" if (@steps += 1) > MOST_STEPS

      value_of_type(node, node.children).tap { |taint| @seen |= taint.computed }
    end

    def value_of_type(node, parts)
      first, *rest = parts
      case node.type
      when :BLOCK, :BEGIN then parts.map { |part| value(part) }.last || Taint::NONE
      when *Variables::LOCAL_READS, *Variables::SHARED_READS then variable(node)
      when *Variables::WRITES then assign(node, value(parts.last), @variables.root_of(parts.last))
      when :MASGN then assign_all(rest, value(first).computed)
      when :OP_ASGN1, :OP_ASGN2 then change(first, computed(parts))
      when :IF, :UNLESS then branches(value(first).presence, rest)
      when :AND, :OR, :OP_ASGN_AND, :OP_ASGN_OR then either(parts.grep(Syntax::Node))
      when :CASE, :CASE2, :WHEN then branches(value(first).computed, rest)
      when :CASE3, :MATCH2 then branches(assign_all(rest, computed(subjects(node))), rest)
      when :WHILE, :UNTIL then repeat { branches(value(first).presence, rest) }
      when :RESCUE then rescued(first, rest)
      when :RETURN, :NEXT, :BREAK, :RETRY, :REDO then leave(node.type, value(first))
      when :LIST then Taint.union(parts.map { |part| value(part).inside(Taint::ITEM) })
      when :HASH then map_literal(first&.children || [])
      when *Syntax::Call::TYPES then call(Syntax::Call.new(node), nil)
      when :ITER then iteration(first, rest.last)
      when :FOR then value(first).computed.then { |items| run_block(rest.last, items, items) }
      when :LAMBDA then run_block(first, @analysis.anything, Taint::NONE).computed
      when :SCOPE then run_method(Syntax::Body.new(node), [], Taint::NONE)
      when :YIELD, :NTH_REF, :BACK_REF, :SUPER, :ZSUPER then computed(parts) | @analysis.anything
      when :DEFN, :DEFS then Taint::NONE
      else computed(parts)
      end
    end

    def computed(parts) = Taint.union(parts.map { |part| value(part).computed })
    def subjects(match) = match.children.take(match.type == :CASE3 ? 1 : 2)

    def map_literal(parts)
      members = parts.each_slice(2).map do |key, member|
        name = Syntax.text(key)
        name ? value(member).inside(name) : computed([key, member])
      end
      Taint.union(members)
    end

    def variable(node)
      cell = @variables.root_of(node)
      return cell.taint if cell

      name = node.children.first
      return @analysis.anything if name == :$~
      return Taint::NONE if Variables::LOCAL_READS.include?(node.type)
      return Taint::NONE if node.type == :CONST && !JobsmithContext.const_defined?(name, false)

      @analysis.from_earlier
    end

    def assign(node, taint, source = nil)
      cell = @variables.written_by(node) or return taint
      cell.source = source if source
      cell.add(taint | conditions)
      taint
    end

    # For `a, b = ...`, and for a pattern or a regular expression that sets variables.
    def assign_all(targets, taint)
      targets.grep(Syntax::Node).each do |target|
        case target.type
        when *Variables::WRITES then assign(target, taint)
        when :ATTRASGN then change(target.children.first, taint)
        else assign_all(target.children, taint)
        end
      end
      taint
    end

    def change(node, taint)
      @variables.root_of(node)&.change(taint | conditions)
      taint
    end

    # The taint of whether the present statement runs at all.
    def conditions = @conditions | @variables.exits

    def under(condition)
      outer = @conditions
      @conditions |= condition
      yield
    ensure
      @conditions = outer
    end

    def branches(condition, parts)
      condition | under(condition) { Taint.union(parts.map { |part| value(part) }) }
    end

    def either(parts)
      first = value(parts.first)
      parts.size == 1 ? first : first | under(first.presence) { either(parts.drop(1)) }
    end

    # Any value in the body may cause the exception.
    def rescued(body, handlers)
      outer = @seen
      @seen = Taint::NONE
      result = value(body)
      raisers = @seen
      @seen |= outer
      # An assignment in the body may be skipped by an exception before it.
      under(raisers) { assign_all([body], Taint::NONE) }
      result | branches(raisers, handlers)
    end

    def leave(type, result)
      @variables.leave(type, result, conditions)
      Taint::NONE
    end

    def repeat
      loop do
        before = @variables.weight
        result = yield
        return result if @variables.weight == before
      end
    end

    def iteration(caller, block)
      return call(Syntax::Call.new(caller), block) if Syntax::Call::TYPES.include?(caller.type)

      value(caller) | run_block(block, @analysis.anything, @analysis.anything).computed
    end

    def call(call, block)
      receiver = value(call.receiver)
      arguments = call.arguments.map { |argument| value(argument) }
      given = Taint.union(arguments).computed
      read = @analysis.read_by(call, @callers)
      result = Propagation.to_result(receiver, call, block) | given | read
      operands = TaintAnalysis::Operands.new(receiver, given, result)
      @analysis.consider(call, @callers, operands, conditions)
      change(call.receiver, given) if call.changes_receiver?

      return defined_call(call, block, arguments, result) if @methods.key?(call.name)
      return result unless block
      return if_present(call, block, read | given, receiver) if IF_PRESENT.include?(call.name)

      result | library_block(call, block, receiver, given)
    end

    def if_present(call, block, values, receiver)
      condition = values.presence | receiver.computed
      names = call.arguments.map { |argument| Syntax.text(argument) }
      each_value = names.all? ? names.map { |name| @analysis.read_by(call, @callers, name) } : []
      run_block(block, values, condition, leading: each_value)
      condition
    end

    def library_block(call, block, receiver, given)
      return run_block(block, @analysis.anything, given).computed if KEEP_BLOCK.include?(call.name)

      parameters = Propagation.to_parameters(receiver, call.name) | given
      condition = Propagation.to_block(receiver, call.name) | given
      result = run_block(block, parameters, condition, source: @variables.root_of(call.receiver))
      change(call.receiver, result.computed) if call.changes_receiver?
      Propagation.from_block(result, call.name)
    end

    # `result` is what the call would give if it were not the template's own method.
    def defined_call(call, block, arguments, result)
      depth = @callers.count { |outer| outer.name == call.name }
      return result.computed if depth > 1

      rest = Taint.union(arguments).computed
      rest |= run_block(block, @analysis.anything, @analysis.anything) | @analysis.anything if block
      cells = []
      if call.plain_arguments? && depth.zero?
        sources = call.arguments.map { |argument| @variables.root_of(argument) }
        cells = arguments.zip(sources).map { |pair| Variables::Cell.new(*pair) }
      end
      own = with_caller(call) { @methods[call.name].map { |body| run_method(body, cells, rest) } }
      Taint.union(call.receiver ? [result, *own] : own)
    end

    def with_caller(call, &method)
      @callers.push(call)
      under(@variables.exits, &method)
    ensure
      @callers.pop
    end

    # `arguments` are the cells of the leading parameters, and `rest` is the taint of any other.
    def run_method(body, arguments, rest)
      cells = body.locals.to_h { |name| [name, Variables::Cell.new] }
      [*body.leading, *body.others].each { |name| cells[name] = Variables::Cell.new(rest) }
      cells.update(body.leading.zip(arguments).select(&:last).to_h)
      @variables.within(cells, as_method: true) do
        value(body.parameters)
        value(body.statements)
      end
    end

    # `parameters` is the taint of each parameter that `leading` has none for.
    def run_block(scope, parameters, condition, leading: [], source: nil)
      body = Syntax::Body.new(scope)
      cells = body.locals.to_h { |name| [name, Variables::Cell.new] }
      body.leading.zip(leading) do |name, taint|
        cells[name] = Variables::Cell.new(taint || parameters, source)
      end
      body.others.each { |name| cells[name] = Variables::Cell.new(parameters.computed, source) }
      @variables.within(cells, as_method: false) do
        value(body.parameters)
        condition | under(condition) { repeat { value(body.statements) } }
      end
    end
  end
end
