# Taint analysis: decides whether an unknown value may have caused a template's failure.
#
# The sources are the reads of unknown values, whose lines the run recorded. `Flow` propagates their
# taint through the syntax tree, into variables, methods and conditions. The sink is the failing
# call, with the conditions around it. If no taint reaches the sink, the template fails with any
# real value. Where the tree cannot tell, an unknown value gets the blame.

module Jobsmith
  class TaintAnalysis
    # The methods through which a template gets values.
    READERS = %i[address else_if_link else_if_p if_link if_p index instances link name p properties
                 raw_properties spec].freeze

    # The taints of a call's parts.
    Operands = Struct.new(:receiver, :arguments, :result)

    # `typed` has the unknowns whose class is certain.
    def initialize(template, error, typed)
      @template = template
      @error = error
      @frames = Template.frames(error.backtrace_locations || [])
      @taints = {}.compare_by_identity
      Trace.unknown_reads.each { |read| @taints[read] = Taint.of(read, typed) }
      # The reads for which the walk has not yet met a call.
      @unplaced = @taints.dup
      @blame = Taint::NONE
      @found_failing_call = false
    end

    # The unknown values that may be the cause.
    def unknowns
      return [] if !(Trace.unresolved || Trace.unknown_read_earlier) || @error.is_a?(SyntaxError)
      return all_read unless all_in_this_template?

      Flow.new(self).follow(@template.syntax_tree)
      return all_read unless @found_failing_call && @unplaced.empty?

      @blame.leaves.map(&:unknown)
    rescue ScriptError, StandardError, SystemStackError
      all_read
    end

    # The taint of what the call reads, or of only one `property` among several. `callers` are the
    # calls that led into the method that it stands in.
    def read_by(call, callers, property = nil)
      return Taint::NONE unless READERS.include?(call.name)

      @reads_by_line ||= @taints.keys.group_by { |read| read.frames.first.lineno }
      reads = call.lines.flat_map { |line| @reads_by_line.fetch(line, []) }.select do |read|
        next false if property && read.property && read.property != property

        at?(read.frames, call, callers) && call.may_ask_for?(read.property)
      end
      reads.each { |read| @unplaced.delete(read) }
      Taint.union(@taints.values_at(*reads))
    end

    # Adds the taint of a call to the blame, if the failure was in the call or passed through it.
    def consider(call, callers, operands, conditions)
      @blame |= conditions if @frames.drop(1).any? { |frame| call.lines.cover?(frame.lineno) }
      return unless at?(@frames, call, callers) && may_have_failed?(call)

      @found_failing_call = true
      @blame |= conditions
      @blame |= deciding(call, operands)
    end

    # The taint of a value that the walk cannot follow: every unknown that was read.
    def anything = @anything ||= Taint.union(@taints.values).computed | from_earlier

    # The taint of a variable that only an earlier template can have set.
    def from_earlier = Trace.unknown_read_earlier&.then { Taint.from(_1) } || Taint::NONE

    private

    def all_read = [*Trace.unresolved, *@taints.values.reverse.flat_map(&:leaves).map(&:unknown)]

    def all_in_this_template?
      [@frames, *@taints.keys.map(&:frames)].all? do |frames|
        !frames.empty? && frames.all? { |frame| frame.path == @template.file }
      end
    end

    def at?(frames, call, callers)
      call.lines.cover?(frames.first.lineno) &&
        callers.all? { |outer| frames.any? { |frame| outer.lines.cover?(frame.lineno) } }
    end

    # A line may have several calls.
    def may_have_failed?(call)
      return true if Survey::RAISERS.include?(call.name)

      case @error
      when JobsmithContext::UnknownProperty
        call.name == :p && Array(@error.name).any? { |name| call.may_ask_for?(name) }
      else !plain_raise? && [nil, call.name].include?(failed_method)
      end
    end

    # The taint of what decides whether the call fails in this way.
    def deciding(call, operands)
      # The words of a `raise` do not decide whether it is reached.
      return Taint::NONE if Survey::RAISERS.include?(call.name)
      # No real string has a method that its stand-in lacks.
      return operands.receiver.presence if lacked_by_string?
      # An argument of the wrong class is refused, whatever the receiver holds.
      return operands.receiver.outline.untyped | operands.arguments if wrong_argument?(call)

      operands.result.outline
    end

    # The method that was missing, or the built-in method that raised. Nil if that cannot be told.
    def failed_method
      return @error.name if lacked_by_string?

      inner, outer = @error.backtrace_locations
      return unless inner.path == @template.file && outer&.lineno == inner.lineno

      inner.base_label.to_sym unless inner.label.match?(/\A(block|rescue|ensure)\b/)
    end

    def lacked_by_string?
      @error.is_a?(NoMethodError) && @error.receiver.is_a?(String)
    rescue ArgumentError
      false
    end

    def wrong_argument?(call)
      failed_method && call.arguments.any? && @error.is_a?(TypeError) &&
        @error.message.match?(/\Ano implicit conversion of \w+ into (Array|Hash|String)\z/)
    end

    # A RuntimeError that began in the template can only come from `raise`.
    def plain_raise?
      @error.instance_of?(RuntimeError) && @error.backtrace_locations.first.path == @template.file
    end
  end
end
