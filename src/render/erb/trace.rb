# What the running template has read.

module Jobsmith
  # Stands for a value that is still a ((variable)), or for a link that cannot be seen.
  class Unresolved < String; end

  module Trace
    # `unknown` is the part of the value that holds unknowns. `frames` are innermost first.
    Read = Struct.new(:unknown, :property, :frames, :as_struct)
    NO_EXCEPTIONS = {}.freeze

    # A job that uses `@spec` or `@properties` reads them before its first template starts.
    @reads = []
    @unknowns_by_name = {}.compare_by_identity

    class << self
      attr_accessor :instance_read, :used_addresses, :used_az_numbers, :reads, :failed_link
      # The link and the name, if the last property that was read is a link's.
      attr_accessor :link_read
      attr_reader :unknown_reads, :unknown_read_earlier

      def reset
        @unknown_read_earlier ||= unresolved
        clear
      end

      # Before another attempt of the same template.
      def clear
        @first_unknown = @instance_read = @used_addresses = @used_az_numbers = @failed_link = nil
        @link_read = nil
        @reads = []
        @unknown_reads = []
      end

      def save = [@first_unknown, @instance_read, @used_addresses, @used_az_numbers, @reads, @unknown_reads]

      def restore(saved)
        @first_unknown, @instance_read, @used_addresses, @used_az_numbers, @reads, @unknown_reads = saved
      end

      # The first unknown value that was read.
      def unresolved = @first_unknown

      # The same, apart from those that are true in `except`.
      def unresolved_except(except) = first_unresolved(@unknown_reads.map(&:unknown), except)

      # Records a read of a value that may hold unknowns. With `opaque`, every part of the value may
      # depend on them, as a link's address depends on its whole query.
      def record(unknown, property: nil, as_struct: false, opaque: false)
        first = first_unresolved(unknown) or return
        @first_unknown ||= first
        unknown = { first => nil } if opaque
        frames = Purity.unobserved { Template.frames(Kernel.caller_locations) }
        (@unknown_reads ||= []) << Read.new(unknown, property, frames, as_struct)
      end

      # `unknowns` are the branches of `values` that had an unknown before any stand-in.
      def lookup(values, name, unknowns = nil)
        if unknowns
          found = (@unknowns_by_name[unknowns] ||= {}).fetch(name) do
            @unknowns_by_name[unknowns][name] = dig_unknowns(unknowns, name)
          end
          record(found, property: name) if found
        end
        dig(values, name)
      end

      private

      def dig(values, name)
        name.split(".").each do |step|
          break if values.nil? || values.is_a?(Unresolved)

          values = values[step]
        end
        values
      end

      # An unknown key may be any name.
      def dig_unknowns(unknowns, name)
        name.split(".").each do |step|
          break unless unknowns.is_a?(Hash) && unknowns.keys.none?(Unresolved)

          unknowns = unknowns[step]
        end
        unknowns
      end

      def first_unresolved(value, except = NO_EXCEPTIONS)
        return value if value.is_a?(Unresolved) && !except[value]
        return unless value.is_a?(Hash) || value.is_a?(Array)

        value.each { |inner| (found = first_unresolved(inner, except)) and return found }
        nil
      end
    end
  end
end
