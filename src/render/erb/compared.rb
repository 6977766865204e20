# The words that a template compares values with, such as those of `case driver when "mysql"`.

module Jobsmith
  module Compared
    # They compare their receiver with an argument, or look an argument up.
    METHODS = %i[== != === =~ !~ casecmp casecmp? end_with? eql? exclude? include? match match?
                 member? start_with?].freeze
    WORD = %r{\A[\w.:/+-]{1,40}\z}

    class << self
      # Each word with its line.
      def of(tree)
        found = []
        visit(tree, false) { |word, line| found << [word, line] if WORD.match?(word.b) }
        found
      end

      private

      # `is_operand` says that the node's value is compared, or is a table of values.
      def visit(node, is_operand, &found)
        return unless node.is_a?(Syntax::Node)

        words(node).each { |word| found.call(word, node.first_lineno) } if is_operand
        parts = node.children
        case node.type
        when :CALL, :OPCALL, :QCALL then visit_call(parts, is_operand, &found)
        when :FCALL then visit_arguments(parts.last, false, &found)
        when :WHEN, :MATCH2, :MATCH3 then parts.each_with_index { |part, at| visit(part, at.zero? || node.type != :WHEN, &found) }
        when :HASH then parts.first&.children&.each_with_index { |part, at| visit(part, is_operand && at.even?, &found) }
        when :LIST then parts.each { |part| visit(part, true, &found) }
        when *Variables::WRITES then visit(parts.last, parts.last&.type == :HASH && node.type == :CDECL, &found)
        else parts.each { |part| visit(part, false, &found) }
        end
      end

      def visit_call((receiver, name, arguments), is_operand, &found)
        compares = METHODS.include?(name)
        is_table = receiver&.type == :HASH || (name == :freeze && is_operand)
        visit(receiver, compares || is_table, &found)
        visit_arguments(arguments, compares, &found)
      end

      def visit_arguments(list, are_operands, &found)
        return visit(list, false, &found) unless list&.type == :LIST

        list.children.each { |argument| visit(argument, are_operands, &found) }
      end

      # A regular expression gives its alternatives, as `/^(udp|tcp)$/` does.
      def words(node)
        value = node.children.first
        return [*Syntax.text(node)] unless value.is_a?(Regexp)

        value.source.gsub(/\\[AZz]|[\^$()]|\?:/, "").split("|")
      end
    end
  end
end
