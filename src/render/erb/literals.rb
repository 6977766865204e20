# The strings in a template's code. They are public, so a failure's message may show them.

module Jobsmith
  module Literals
    # Where a value is put into a string.
    HOLE = "\0".freeze

    class << self
      # `line` is that of the failure, if it is in this template.
      def of(node, line, is_raised = false, found = [])
        parts = node.children
        return found if erb_text?(node.type, parts)

        is_raised ||= raise_at?(node, line)
        if %i[STR DSTR].include?(node.type)
          text = text(node).force_encoding(Encoding::UTF_8).scrub
          found << { text: text, is_at_failure: is_raised || node.first_lineno == line }
          parts = pieces(node).reject { |piece| piece.type == :STR }
        end
        parts.grep(Syntax::Node).each { |part| of(part, line, is_raised, found) }
        found
      end

      private

      def raise_at?(node, line)
        node.type == :FCALL && Survey::RAISERS.include?(node.children.first) &&
          (node.first_lineno..node.last_lineno).cover?(line)
      end

      def erb_text?(type, parts)
        type == :CALL && Syntax.output?(*parts) && parts.last.children.first.children[1] == :freeze
      end

      def text(node)
        return HOLE.b unless %i[STR DSTR].include?(node.type)

        node.children.first.to_s.b + pieces(node).map { |piece| text(piece) }.join
      end

      # What follows the first text of a string with interpolation.
      def pieces(node)
        _, first, rest = node.children
        [first, *rest&.children].compact
      end
    end
  end
end
