# One run of a template: its output or its error, and what it read.

module Jobsmith
  class Attempt
    attr_reader :inputs, :output, :error, :failure, :trace, :unknown_reads
    # The stand-ins that replace the first ones, by the text of the unknown value.
    attr_accessor :choices
    # The parts of the error's message that are about known values.
    attr_accessor :complaints

    NO_CHOICES = {}.freeze

    def initialize(template, inputs, output, error)
      @inputs = inputs
      @output = output
      @error = error
      @failure = Failure.new(error, template).to_h if error
      @trace = Trace.save
      @unknown_reads = Trace.unknown_reads
      @reads = Trace.reads.size
      @choices = NO_CHOICES
    end

    def message = @message ||= @error.message.to_s.dup.force_encoding(Encoding::UTF_8).scrub

    # Innermost first.
    def frames = Template.frames(@error.backtrace_locations || [])

    # How far the template got before it failed.
    def position = [@reads, *frames.reverse.map(&:lineno)]
  end
end
