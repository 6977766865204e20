# The main loop. Standard input is the channel to jobsmith, and standard output closes when jobsmith ends.

module Jobsmith
  module Worker
    # Not 0, which a template's `exit!` could also give.
    FINISHED = 86

    def self.run
      channel = IO.for_fd($stdin.dup.tap { |copy| copy.autoclose = false }.fileno, "r+b")
      lifeline = IO.for_fd($stdout.dup.tap { |copy| copy.autoclose = false }.fileno, "rb")
      $stdin.reopen(File::NULL)
      $stdout.reopen(File::NULL, "w")
      Thread.new do
        lifeline.read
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

    # Each job runs in a child, so that what it defines cannot reach another job.
    def self.serve(sources, bindings, channel)
      code = sources.map { |source| Template.code(source) }.join("\n")
      Libraries.load_for(code)
      child = fork do
        Job.new(sources, code, channel).run(bindings)
        exit!(FINISHED)
      end
      Process.wait2(child).last.exitstatus == FINISHED
    end
  end
end

Jobsmith::Worker.run
