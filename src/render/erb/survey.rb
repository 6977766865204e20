# The facts about a template that its syntax tree gives. None of the template runs.

module Jobsmith
  class Survey
    PROPERTY_CALLS = %i[p if_p else_if_p].freeze
    LINK_CALLS = %i[link if_link else_if_link].freeze
    RAISERS = %i[fail raise].freeze
    # Only the first child of these is sure to run.
    BRANCHING = %i[IF UNLESS CASE CASE3 AND OR FOR WHILE UNTIL OP_ASGN_OR OP_ASGN_AND].freeze
    # These may not run at all, or may fail with no harm.
    UNCERTAIN = %i[CASE2 DEFN DEFS LAMBDA RESCUE DEFINED].freeze
    # With these, a template can reach `p` or `spec` without naming it in code.
    INDIRECT_CALLS = %i[send __send__ public_send method eval instance_eval binding get_binding
                        instance_variable_get lookup_property].freeze
    SPEC_MEMBERS = %i[deployment job index bootstrap name id az networks dns_domain_name address
                      persistent_disk ip release properties links].freeze
    # The Director's context has these instance variables, which a template can read directly.
    VARIABLES = %i[@spec @name @index @properties @raw_properties].freeze

    # The `SPEC_MEMBERS` and the `VARIABLES` that the template may read.
    attr_reader :spec_members, :variables

    def initialize(template)
      @properties, @links, @maybe_read, @prefixes = [], [], [], []
      @spec_members, @variables, @raise_lines, @defined, @printed = [], [], [], [], []
      @conditions, @present = 0, []
      @template = template
      @source = template.source
      visit(template.syntax_tree, nil)
    rescue SyntaxError, StandardError, SystemStackError
      @syntax_error = template.line_of_syntax_error
    end

    # As `Survey` in survey.rs reads it.
    def to_h
      return { syntax_error: @syntax_error } if @syntax_error

      { properties: @properties, links: @links, maybe_read: @maybe_read, prefixes: @prefixes,
        compared: @template.compared.map(&:first),
        only_checks: !@has_text && @raise_lines.any? && @printed.none? { data?(_1) } }
    end

    def raises_on?(line) = @raise_lines.any? { |lines| lines.cover?(line) }
    def defines?(name) = @defined.include?(name.to_sym)

    private

    # `use` is the method that is called on the node's value, if it is called without arguments.
    def visit(node, use)
      parts = node.children
      case node.type
      when :STR, :LIT, :LVAR, :DVAR then return
      when :CALL, :QCALL, :OPCALL, :ATTRASGN then return visit_call(node, parts, use)
      when :FCALL, :VCALL then note_call(node, parts.first, nil, use)
      when :IVAR then note_variable(parts.first, use)
      when :DEFN, :DEFS then @defined << parts[-2]
      when :EVSTR then return parts.first && visit(parts.first, :to_s)
      when :BEGIN, :BLOCK then last = parts.pop
      when :ITER then return visit_block(*parts)
      when *BRANCHING then visit_all([parts.shift])
      end
      is_conditional = BRANCHING.include?(node.type) || UNCERTAIN.include?(node.type)
      is_conditional ? conditionally { visit_all(parts) } : visit_all(parts)
      visit(last, use) if last
      @may_have_left ||= %i[RETURN NEXT].include?(node.type)
    end

    def visit_all(parts) = parts.each { |part| visit(part, nil) if part.is_a?(Syntax::Node) }

    # Inside `if_p("a")`, `p("a")` cannot fail.
    def visit_block(call, block)
      visit(call, nil)
      guard = Syntax::Call.new(call) if Syntax::Call::TYPES.include?(call.type)
      names = %i[if_p else_if_p].include?(guard&.name) ? guard.arguments.map { Syntax.text(_1) } : []
      @present.concat(names)
      conditionally { visit(block, nil) }
      @present.pop(names.size)
    end

    def conditionally
      @conditions += 1
      yield
      @conditions -= 1
    end

    # When a call that raises for a missing value or link is reached.
    def need = @conditions.zero? && !@may_have_left ? :always : :sometimes

    def visit_call(node, (receiver, name, arguments), use)
      return visit_output(arguments.children.first) if Syntax.output?(receiver, name, arguments)

      note_call(node, name, receiver, use)
      visit(receiver, arguments ? nil : name)
      node.type == :QCALL ? conditionally { visit_all([arguments]) } : visit_all([arguments])
    end

    # ERB writes text as `"text".freeze`, and a tag as `(code).to_s`.
    def visit_output(node)
      value, method = node.children
      if node.type == :CALL && method == :freeze && value.type == :STR
        @has_text ||= !value.children.first.b.strip.empty?
      else
        @printed << (node.type == :CALL && method == :to_s ? value : node)
        visit(node, nil)
      end
    end

    def note_call(node, name, receiver, use)
      case name
      when *PROPERTY_CALLS then note_properties(Syntax::Call.new(node), use) unless link?(receiver)
      when *LINK_CALLS then note_link(Syntax::Call.new(node)) if own?(receiver)
      when :properties, :raw_properties then note_all_properties(use) if job_or_spec?(receiver)
      when :spec then note_spec(use)
      when *RAISERS then @raise_lines << (node.first_lineno..node.last_lineno)
      when *INDIRECT_CALLS then note_indirect_call if own?(receiver)
      end
    end

    def note_variable(name, use)
      @variables << name if VARIABLES.include?(name)
      note_spec(use) if name == :@spec
      note_all_properties(use) if %i[@properties @raw_properties].include?(name)
    end

    def note_spec(use) = @spec_members.concat(SPEC_MEMBERS.include?(use) ? [use] : SPEC_MEMBERS)

    # `properties.a.b` reads `a`. Any later step may as well be a method of the value.
    def note_all_properties(use)
      is_member = use && use != :marshal_dump && !OpenStruct.method_defined?(use)
      is_member ? @maybe_read << use.to_s : @prefixes << ""
    end

    # The name may be in a string or a symbol.
    def note_indirect_call
      @prefixes << ""
      note_spec(nil) if @source.b.include?("spec")
      @variables.concat(VARIABLES.select { |name| @source.b.include?(name.to_s) })
    end

    def note_link(call)
      return unless call.key

      @links << { name: call.key, line: call.arguments.first.first_lineno,
                  need: call.name == :link ? need : :never }
    end

    def note_properties(call, use)
      names = call.name == :p && call.plain_arguments? ? call.arguments.take(1) : call.arguments
      names.flat_map { |name| name.type == :LIST ? name.children.compact : [name] }.each do |node|
        name = Syntax.text(node)
        if name && own?(call.receiver)
          @properties << { name: name, line: node.first_lineno, is_printed: use == :to_s,
                           need: need_of(call, name) }
        elsif name
          @maybe_read << name
        else
          @prefixes << (node.type == :DSTR ? node.children.first : "")
        end
      end
    end

    def need_of(call, name)
      return :never if call.name != :p || call.arguments.size > 1 || @present.include?(name)

      # Of a list of names, any one will do.
      call.key ? need : :sometimes
    end

    # Whether a tag means to print its value. One that ends in `each` or `if` leaves a value too.
    def data?(node)
      case node&.type
      when :BEGIN, :BLOCK, :AND, :OR then data?(node.children.last)
      when :IF, :UNLESS, :CASE, :CASE2, :WHEN then node.children.drop(1).any? { data?(_1) }
      when :FCALL then node.children.first == :p
      else %i[STR DSTR LVAR DVAR].include?(node&.type)
      end
    end

    # The job itself, or what its own `if_p` or `if_link` returns.
    def own?(receiver)
      return true if receiver.nil? || receiver.type == :SELF

      first = receiver.children.first
      return false unless receiver.type == :ITER && Syntax::Call::TYPES.include?(first.type)

      call = Syntax::Call.new(first)
      (PROPERTY_CALLS + LINK_CALLS).include?(call.name) && own?(call.receiver)
    end

    def link?(receiver) = receiver&.type == :FCALL && receiver.children.first == :link
    def job_or_spec?(receiver) = own?(receiver) || %i[spec @spec].include?(receiver.children.first)
  end
end
