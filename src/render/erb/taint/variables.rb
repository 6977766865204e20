# The variables of a template as `Flow` walks it, each with the taint of all that it may hold.

module Jobsmith
  class Variables
    LOCAL_READS = %i[DVAR LVAR].freeze
    SHARED_READS = %i[CONST CVAR GVAR IVAR].freeze
    LOCAL_WRITES = %i[DASGN DASGN_CURR LASGN].freeze
    WRITES = [*LOCAL_WRITES, :CDECL, :CVASGN, :GASGN, :IASGN].freeze
    # ERB's output. Printing a value does not change what runs.
    OUTPUT = :_erbout

    class Cell
      attr_reader :taint
      # The variable that this one was taken from, and that changes with it.
      attr_accessor :source

      def initialize(taint = Taint::NONE, source = nil)
        @taint = taint
        @source = source
      end

      def add(taint) = @taint |= taint.shallow

      # A change in place, which also shows in the variables that share the value.
      def change(taint, done = [])
        return if done.include?(self)

        add(taint)
        @source&.change(taint.computed, [*done, self])
      end
    end

    # One run of a method or a block. `exit` is the taint of whether it was left early.
    Frame = Struct.new(:cells, :exit, :result)

    def initialize
      @shared = {}
      @frames = []
    end

    # A method sees no outer frame, and a block sees all. Gives the taint of the result.
    def within(cells, as_method:)
      outer = @frames
      frame = Frame.new(cells, Taint::NONE, Taint::NONE)
      @frames = as_method ? [frame] : [frame, *outer]
      yield | frame.result
    ensure
      @frames = outer
    end

    # `return` leaves the method. `break` and `next` leave a block, and count as that in a `while`.
    def leave(type, result, condition)
      frame = type == :RETURN ? @frames.last : @frames.first
      frame.exit |= condition
      frame.result |= result | condition
    end

    def exits = Taint.union(@frames.map(&:exit))

    # Grows with each taint that is added, so a loop can tell when it has settled.
    def weight
      cells = [*@shared.values, *@frames.flat_map { |frame| frame.cells.values }]
      cells.sum { |cell| cell.taint.leaves.size } + exits.leaves.size
    end

    # The variable that an expression is or starts from, as `routes` in `routes[0]["uris"]`.
    def root_of(node)
      return unless node.is_a?(Syntax::Node)

      first = node.children.first
      case node.type
      when *LOCAL_READS then local(first)
      when *SHARED_READS then @shared[first]
      when :BEGIN, :BLOCK, :CALL, :ITER, :OP_ASGN1, :OP_ASGN_OR, :OR, :QCALL then root_of(first)
      when :OPCALL then root_of(first) if node.children[1] == :<<
      end
    end

    def written_by(node)
      name = node.children.first
      LOCAL_WRITES.include?(node.type) ? local(name) : (@shared[name] ||= Cell.new)
    end

    private def local(name)
      @frames.find { |frame| frame.cells.key?(name) }&.cells&.fetch(name) unless name == OUTPUT
    end
  end
end
