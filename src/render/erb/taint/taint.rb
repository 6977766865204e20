# What a value in a template may owe to unknown values.

module Jobsmith
  class Taint
    # `path` leads from the value to the unknown, with ITEM for a list's item. It is empty if the
    # value is the unknown, and nil if the value was computed from it. `typed` says that the real
    # value is of the stand-in's class, and not empty.
    Leaf = Struct.new(:unknown, :path, :typed, :as_struct)
    ITEM = :item
    DEEPEST = 8

    attr_reader :leaves

    def initialize(leaves = []) = @leaves = leaves.uniq

    NONE = new

    class << self
      # `typed` has the unknowns whose class is certain.
      def of(read, typed)
        leaves = []
        each_unknown(read.unknown, []) do |unknown, path|
          leaves << Leaf.new(unknown, path, typed.include?(unknown), read.as_struct)
        end
        new(leaves)
      end

      def from(unknown) = new([Leaf.new(unknown)])
      def union(taints) = taints.reduce(NONE, :|)

      private def each_unknown(value, path, &found)
        case value
        when Unresolved then found.call(value, path)
        when Array then value.each { |item| each_unknown(item, [*path, ITEM], &found) }
        when Hash
          value.each do |key, inner|
            next each_unknown(inner, [*path, key.to_s], &found) unless key.is_a?(Unresolved)

            found.call(key, nil)
          end
        end
      end
    end

    def none? = @leaves.empty?
    def struct? = @leaves.any?(&:as_struct)
    def |(other) = other.none? ? self : Taint.new(@leaves + other.leaves)

    # Of anything that is computed from the value's content.
    def computed = none? ? self : Taint.new(@leaves.map { Leaf.new(_1.unknown, nil, _1.typed) })

    # Without the unknowns whose class is certain.
    def untyped = keeping { |leaf| !leaf.typed }

    # Of its class, its truth and whether it is empty.
    def presence = keeping { |leaf| leaf.path.nil? || (leaf.path.empty? && !leaf.typed) }.computed

    # Of its size and its keys.
    def outline = keeping { |leaf| leaf.path.nil? || leaf.path.empty? }.computed

    # Of the member under `key`, or of any member.
    def member(key = nil)
      inside = @leaves.select { |leaf| leaf.path&.any? && (key.nil? || leaf.path.first == key) }
      outline | Taint.new(inside.map { |leaf| with_path(leaf, leaf.path.drop(1)) })
    end

    # As `member`, for a method that may also give a slice of a list, or a map's key and value.
    def members = member | member.inside(ITEM)

    # A loop that nests a value would never settle, so a long path is given up.
    def shallow = @leaves.any? { |leaf| leaf.path && leaf.path.size > DEEPEST } ? computed : self

    # Of a list or a map that has the value as a member.
    def inside(key)
      Taint.new(@leaves.map { |leaf| leaf.path ? with_path(leaf, [key, *leaf.path]) : leaf })
    end

    private

    def keeping(&test) = none? ? self : Taint.new(@leaves.select(&test))
    def with_path(leaf, path) = leaf.dup.tap { |copy| copy.path = path }
  end

  # What Ruby's own methods pass on of their receiver's taint. Any other passes on all of it.
  module Propagation
    PRESENCE = %i[! blank? empty? instance_of? is_a? kind_of? nil? present? respond_to?].freeze
    OUTLINE = %i[has_key? key? keys length size].freeze
    BY_KEY = %i[[] fetch].freeze
    ONE_MEMBER = %i[detect find first last].freeze
    SAME_MEMBERS = %i[clone compact dup each each_pair each_value each_with_index filter freeze
                      reject select sort_by values with_index].freeze
    # With a block, their result owes nothing to the members but through that block.
    THROUGH_BLOCK = %i[all? any? collect count map none? one?].freeze
    ITERATING = [*ONE_MEMBER, *SAME_MEMBERS, *THROUGH_BLOCK].freeze

    class << self
      def to_result(receiver, call, block)
        return receiver.member(call.name.to_s) if struct_member?(receiver, call.name)
        return receiver.presence if call.tests_presence?

        case call.name
        when *PRESENCE then receiver.presence
        when *OUTLINE then receiver.outline
        when *BY_KEY then call.key ? receiver.member(call.key) : receiver.members
        when *ONE_MEMBER then receiver.members
        when *SAME_MEMBERS then block || call.arguments.empty? ? receiver : receiver.computed
        when *THROUGH_BLOCK then block ? receiver.outline : receiver.computed
        else receiver.computed
        end
      end

      def to_parameters(receiver, method)
        ITERATING.include?(method) ? receiver.members : receiver.computed
      end

      # Whether the block runs, and how often.
      def to_block(receiver, method)
        ITERATING.include?(method) ? receiver.outline : receiver.computed
      end

      def from_block(result, method)
        case method
        when :collect, :map then result.inside(Taint::ITEM)
        when :each, :each_pair, :each_value, :each_with_index then result.outline
        else result.computed
        end
      end

      private def struct_member?(receiver, method)
        receiver.struct? && [OpenStruct, Array, String].none? { _1.method_defined?(method) }
      end
    end
  end
end
