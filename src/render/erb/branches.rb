# Marks the branches of a template's Ruby, to tell which of them a run reaches. Ruby's own Coverage
# does not see evaluated code before 3.2, nor a block that shares its line.

module Jobsmith
  class Branches
    # The children of each kind of node that may or may not run.
    BODIES = { IF: [1, 2], UNLESS: [1, 2], WHEN: [1, 2], IN: [1, 2], RESBODY: [-2],
               ITER: [1] }.freeze
    # What ends the text before a statement.
    STATEMENT_START = /(?:[;\n|{]|\b(?:then|do|else))[ \t]*\z/n
    KEYWORD = /\A(?:if|unless|elsif|when|in|rescue)\b/n

    @reached = {}

    class << self
      attr_reader :reached

      def reach(file, number) = @reached[[file, number]] = true
    end

    attr_reader :code

    def initialize(ruby, file, tree)
      @file = file
      @source = ruby.b
      @line_starts = [0]
      @source.each_line { |line| @line_starts << (@line_starts.last + line.size) }
      @lines = []
      @insertions = []
      Syntax.each_node(tree) { |node| bodies(node).each { |body| mark(node, body) } }
      @code = @source.dup
      @insertions.sort_by! { |at, order, _| [-at, -order] }
      @insertions.each { |at, _, text| @code.insert(at, text) }
      @code.force_encoding(ruby.encoding)
    end

    def missed
      numbers = @lines.each_index.reject { |number| Branches.reached[[@file, number]] }
      numbers.map { |number| { line: @lines[number], number: number } }
    end

    private

    def bodies(node)
      found = node.children.values_at(*BODIES.fetch(node.type, [])).grep(Syntax::Node)
      found = found.filter_map { |scope| scope.children.last } if node.type == :ITER
      found.reject { |body| %i[WHEN IN].include?(body.type) || elsif?(body) || empty?(body) }
    end

    def elsif?(node) = @source[start_of(node), 5] == "elsif"
    def empty?(node) = start_of(node) == end_of(node)
    def start_of(node) = @line_starts[node.first_lineno - 1] + node.first_column
    def end_of(node) = @line_starts[node.last_lineno - 1] + node.last_column

    def mark(node, body)
      if body.type == :BLOCK && empty?(body.children.first)
        body = body.children.find { |child| child && !empty?(child) }
      end
      return unless body

      start = start_of(body)
      call = "::Jobsmith::Branches.reach(#{@file.inspect}, #{@lines.size});"
      has_keyword = node.type == :ITER ||
                    (start > start_of(node) && KEYWORD.match?(@source[start_of(node), 7]))
      if has_keyword && STATEMENT_START.match?(@source[[start - 200, 0].max...start])
        @insertions << [start, @insertions.size, call]
      elsif !has_keyword && body.type != :BLOCK
        # A modifier, or a side of `?:`.
        @insertions << [start, @insertions.size, "(#{call}"]
        @insertions << [end_of(body), -@insertions.size, ")"]
      else
        return
      end
      @lines << body.first_lineno
    end
  end
end
