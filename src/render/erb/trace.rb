# What the running template has read.

module Jobsmith
  # Stands for a value that is still a ((variable)), or for a link that cannot be seen.
  class Unresolved < String; end

  module Trace
    # `unknown` is the part of the value that holds unknowns. `frames` are innermost first.
    Read = Struct.new(:unknown, :property, :frames, :as_struct)

    # A job that uses `@spec` or `@properties` reads them before its first template starts.
    @reads = []
    @unknowns_by_name = {}.compare_by_identity

    class << self
      attr_accessor :instance_read, :used_addresses, :used_az_numbers, :reads, :failed_link
      attr_reader :unknown_reads, :unknown_read_earlier

      def reset
        @unknown_read_earlier ||= unresolved
        @first_unknown = @instance_read = @used_addresses = @used_az_numbers = @failed_link = nil
        @reads = []
        @unknown_reads = []
      end

      # The first unknown value that was read.
      def unresolved = @first_unknown

      # The same, apart from those that are true in `except`.
      def unresolved_except(except) = first_unresolved(@unknown_reads.map(&:unknown), except)

      # An `opaque` unknown bears on the value in some way that its place does not show.
      def saw(unknown, property: nil, as_struct: false, opaque: false)
        first = first_unresolved(unknown) or return
        @first_unknown ||= first
        unknown = { first => nil } if opaque
        frames = Purity.overlook { Template.frames(Kernel.caller_locations) }
        (@unknown_reads ||= []) << Read.new(unknown, property, frames, as_struct)
      end

      # `unknowns` are the branches of `values` that had an unknown before any stand-in.
      def lookup(values, name, unknowns = nil)
        if unknowns
          found = (@unknowns_by_name[unknowns] ||= {}).fetch(name) do
            @unknowns_by_name[unknowns][name] = dig_unknowns(unknowns, name)
          end
          saw(found, property: name) if found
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

      def first_unresolved(value, except = nil)
        case value
        when Unresolved then return value unless except && except[value]
        when Array then value.each { |item| (found = first_unresolved(item, except)) and return found }
        when Hash
          value.each do |key, inner|
            (found = first_unresolved(key, except) || first_unresolved(inner, except)) and return found
          end
        end
        nil
      end
    end
  end
end
