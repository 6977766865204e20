# The unknown values that a value in a template may depend on.

module Jobsmith
  class Taint
    # One dependency. `path` leads from the value to the unknown, with ITEM for a list's item. It is
    # empty if the value is the unknown, and nil if the value was computed from it. `typed` says
    # that the real value is of the stand-in's class, and not empty.
    Leaf = Struct.new(:unknown, :path, :typed, :as_struct)
    ITEM = :item
    DEEPEST = 8

    # A walk makes very many unions of the same few sets. So each leaf gets a number, a set is the
    # bits of those numbers, and each set has one object, which remembers its results.
    @numbers = Hash.new { |numbers, leaf| numbers[leaf] = numbers.size }
    @by_bits = {}

    attr_reader :leaves, :bits

    def initialize(leaves, bits)
      @leaves = leaves
      @bits = bits
    end

    class << self
      def with(leaves)
        bits = leaves.reduce(0) { |all, leaf| all | (1 << @numbers[leaf]) }
        interned(bits) { leaves.uniq }
      end

      def interned(bits) = @by_bits[bits] ||= new(yield, bits)

      # `typed` has the unknowns whose class is certain.
      def of(read, typed)
        leaves = []
        each_unknown(read.unknown, []) do |unknown, path|
          leaves << Leaf.new(unknown, path, typed.include?(unknown), read.as_struct)
        end
        with(leaves)
      end

      def from(unknown) = with([Leaf.new(unknown)])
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

    NONE = with([])

    def none? = @bits.zero?
    def struct? = @leaves.any?(&:as_struct)

    def |(other)
      bits = @bits | other.bits
      bits == @bits ? self : Taint.interned(bits) { @leaves | other.leaves }
    end

    # The taint of anything that is computed from the value's content.
    def computed = @computed ||= Taint.with(@leaves.map { Leaf.new(_1.unknown, nil, _1.typed) })

    # Without the unknowns whose class is certain.
    def untyped = keeping { |leaf| !leaf.typed }

    # The taint of its class, its truth and whether it is empty.
    def presence
      @presence ||= keeping { |leaf| leaf.path.nil? || (leaf.path.empty? && !leaf.typed) }.computed
    end

    # The taint of its size and its keys.
    def outline = @outline ||= keeping { |leaf| leaf.path.nil? || leaf.path.empty? }.computed

    # The taint of the member under `key`, or of any member.
    def member(key = nil)
      return self if none?

      inside = @leaves.select { |leaf| leaf.path&.any? && (key.nil? || leaf.path.first == key) }
      outline | Taint.with(inside.map { |leaf| with_path(leaf, leaf.path.drop(1)) })
    end

    # As `member`, for a method that may also give a slice of a list, or a map's key and value.
    def members = member | member.inside(ITEM)

    # A loop that nests a value would never settle, so a long path is given up.
    def shallow
      @shallow ||= @leaves.any? { |leaf| leaf.path && leaf.path.size > DEEPEST } ? computed : self
    end

    # The taint of a list or a map that has the value as a member.
    def inside(key)
      (@inside ||= {})[key] ||=
        Taint.with(@leaves.map { |leaf| leaf.path ? with_path(leaf, [key, *leaf.path]) : leaf })
    end

    private

    def keeping(&test) = none? ? self : Taint.with(@leaves.select(&test))
    def with_path(leaf, path) = leaf.dup.tap { |copy| copy.path = path }
  end

  # How much of the receiver's taint Ruby's own methods pass on. Any other method passes on all.
  module Propagation
    PRESENCE = %i[! blank? empty? instance_of? is_a? kind_of? nil? present? respond_to?].freeze
    OUTLINE = %i[has_key? key? keys length size].freeze
    BY_KEY = %i[[] fetch].freeze
    ONE_MEMBER = %i[detect find first last].freeze
    SAME_MEMBERS = %i[clone compact dup each each_pair each_value each_with_index filter freeze
                      reject select sort_by values with_index].freeze
    # With a block, their result depends on the members only through that block.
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
