# The parts of Ruby's syntax tree that the analyses need by name.

module Jobsmith
  module Syntax
    Node = RubyVM::AbstractSyntaxTree::Node

    # A literal string or symbol.
    def self.text(node)
      return unless node && %i[LIT STR SYM].include?(node.type)

      value = node.children.first
      value.to_s if value.is_a?(String) || value.is_a?(Symbol)
    end

    # Whether a call is ERB's own, which appends to the output.
    def self.output?(receiver, name, arguments)
      name == :<< && arguments&.type == :LIST && receiver.children.first == :_erbout
    end

    def self.each_node(node, &visit)
      visit.call(node)
      node.children.grep(Node).each { |child| each_node(child, &visit) }
    end

    class Call
      TYPES = %i[ATTRASGN CALL FCALL OPCALL QCALL VCALL].freeze
      CHANGING = /\A(<<|\[\]=|\w+[!=]|add|append|clear|concat|delete|fill|insert|keep_if|pop|
                     prepend|print|push|put|replace|set|shift|store|unshift|update|write)/x

      attr_reader :receiver, :name, :arguments

      def initialize(node)
        @node = node
        parts = node.children
        parts = [nil, *parts] if %i[FCALL VCALL].include?(node.type)
        @receiver, @name, @list = parts
        @arguments = plain_arguments? ? @list.children.compact : [*@list]
      end

      # False for a splat or a block argument, with which positions cannot be told.
      def plain_arguments? = @list&.type == :LIST

      # The lines on which a backtrace may place the call.
      def lines
        @lines ||= begin
          first = @receiver ? @receiver.last_lineno : @node.first_lineno
          first..[first, @list ? @list.first_lineno : @node.last_lineno].max
        end
      end

      def changes_receiver? = CHANGING.match?(@name) && !@name.end_with?("?")

      # The first argument, if it is a literal string or symbol.
      def key = Syntax.text(@arguments.first)

      # As in `x != ""` and `x == nil`.
      def tests_presence?
        %i[== !=].include?(@name) && (key == "" || @arguments.first&.type == :NIL)
      end

      # False only if it is given literal names, and this is none of them.
      def may_ask_for?(property)
        return true if property.nil?

        names = @name == :p ? @arguments.take(1) : @arguments
        names = names.flat_map { |name| name.type == :LIST ? name.children.compact : [name] }
        names.any? { |name| [nil, property.to_s].include?(Syntax.text(name)) }
      end
    end

    # The body of a method or a block.
    class Body
      attr_reader :locals, :parameters, :statements

      def initialize(scope) = (@locals, @parameters, @statements = scope.children)

      # The parameters that take the first arguments in order.
      def leading = @locals.take(@parameters&.children&.first || 0)

      # The other parameters: optional, trailing, named, gathering or taken apart.
      def others
        return [] unless @parameters

        names = []
        Syntax.each_node(@parameters) { |node| names.concat(node.children.grep(Symbol)) }
        first_trailing, trailing = @parameters.children.values_at(3, 4)
        names.concat(@locals[@locals.index(first_trailing), trailing]) if first_trailing
        # The `nil` among the locals is the hidden one that a pattern or a `for` is filled from.
        (@locals & [nil, *names]) - leading
      end
    end
  end
end
