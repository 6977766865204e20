# What a template asks for, read from its syntax tree. None of it runs.

module Jobsmith
  class Survey
    PROPERTY_CALLS = %i[p if_p else_if_p].freeze
    LINK_CALLS = %i[link if_link else_if_link].freeze
    ALL_PROPERTIES = %i[properties raw_properties].freeze
    # With these, a template can call `p` without saying so.
    INDIRECT_CALLS = %i[send __send__ public_send method eval instance_eval binding get_binding
                        lookup_property].freeze

    # As `Survey` in survey.rs reads it.
    def self.of(template)
      new(template.syntax_tree).to_h
    rescue SyntaxError, StandardError
      { syntax_error: template.line_of_syntax_error }
    end

    def initialize(tree)
      @properties, @links, @maybe_read, @prefixes = [], [], [], []
      visit(tree)
    end

    def to_h = { properties: @properties, links: @links, maybe_read: @maybe_read, prefixes: @prefixes }

    private

    def visit(node)
      if (path = path_in_properties(node))
        return path.empty? ? @prefixes << "" : @maybe_read << path.join(".")
      end

      note(Syntax::Call.new(node)) if Syntax::Call::TYPES.include?(node.type)
      node.children.grep(Syntax::Node).each { |child| visit(child) }
    end

    # [a], for `properties.a.b`. Any later step may as well be a method of the value.
    def path_in_properties(node)
      steps = []
      while %i[CALL QCALL].include?(node.type) && node.children.last.nil? && !all_properties?(node)
        steps.unshift(node.children[1])
        node = node.children.first
      end
      return unless all_properties?(node)

      steps.take_while { |step| !OpenStruct.method_defined?(step) && step != :marshal_dump }.take(1)
    end

    def all_properties?(node)
      case node.type
      when :VCALL, :FCALL then ALL_PROPERTIES.include?(node.children.first)
      when :IVAR then %i[@properties @raw_properties].include?(node.children.first)
      when :CALL then node.children[1] == :properties && node.children.first.children.first == :spec
      end
    end

    def note(call)
      @prefixes << "" if INDIRECT_CALLS.include?(call.name) && own?(call.receiver)
      if LINK_CALLS.include?(call.name) && own?(call.receiver) && call.key
        @links << { name: call.key, line: call.arguments.first.first_lineno }
      elsif PROPERTY_CALLS.include?(call.name) && !link?(call.receiver)
        names(call).each { |name| note_property(name, own?(call.receiver)) }
      end
    end

    def names(call)
      names = call.name == :p && call.plain_arguments? ? call.arguments.take(1) : call.arguments
      names.flat_map { |name| name.type == :LIST ? name.children.compact : [name] }
    end

    def note_property(node, is_own)
      name = Syntax.text(node)
      if name && is_own
        @properties << { name: name, line: node.first_lineno }
      elsif name
        @maybe_read << name
      else
        @prefixes << (node.type == :DSTR ? node.children.first : "")
      end
    end

    # The job itself, or what its own `if_p` or `if_link` returns.
    def own?(receiver)
      return true if receiver.nil? || receiver.type == :SELF
      return false unless receiver.type == :ITER && Syntax::Call::TYPES.include?(receiver.children.first.type)

      call = Syntax::Call.new(receiver.children.first)
      (PROPERTY_CALLS + LINK_CALLS).include?(call.name) && own?(call.receiver)
    end

    def link?(receiver) = receiver&.type == :FCALL && receiver.children.first == :link
  end
end
