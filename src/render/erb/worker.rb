# The main loop. Standard input is a socket to jobsmith, for requests and replies. Standard output
# is a second socket, which closes when jobsmith ends.

module Jobsmith
  module Worker
    # Not 0, which a template's `exit!` could also give.
    FINISHED = 86

    def self.run
      Confinement.close_inherited_files
      channel = IO.for_fd($stdin.dup.tap { |copy| copy.autoclose = false }.fileno, "r+b")
      keepalive = IO.for_fd($stdout.dup.tap { |copy| copy.autoclose = false }.fileno, "rb")
      $stdin.reopen(File::NULL)
      $stdout.reopen(File::NULL, "w")
      $stderr.reopen(File::NULL, "w")
      Thread.new do
        keepalive.read
      ensure
        Process.kill(:KILL, 0)
      end
      channel.write("jobsmith #{RUBY_VERSION}\n")
      channel.flush
      while (header = channel.read(8))
        break unless serve(*Marshal.load(channel.read(header.unpack1("Q<"))), channel)
      end
    ensure
      Process.kill(:KILL, 0)
    end

    # Each binding runs in a child, so that what its templates define reaches no other. A request
    # without bindings asks for the survey of one source.
    def self.serve(sources, bindings, channel)
      return survey(sources, channel) unless bindings

      job = job(sources)
      bindings.all? do |*dumps, instances|
        child = fork do
          Rendering.new(job, Inputs.new(*dumps), channel).run(instances)
          exit!(FINISHED)
        end
        Process.wait2(child).last.exitstatus == FINISHED
      end
    end

    def self.survey(source, channel)
      json = JSON.generate(Template.new(source, 0, []).survey.to_h)
      channel.write(["+", 0, json.bytesize].pack("aVV"), json)
      channel.flush
    end

    def self.job(sources)
      @jobs ||= {}
      @jobs[sources] ||= Job.new(sources).tap { |job| job.templates.each(&:translate_ahead) }
    end
  end
end

Jobsmith::Worker.run
