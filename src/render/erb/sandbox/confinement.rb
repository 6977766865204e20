# The part of the sandbox that Ruby applies to itself. The worker has to fork, so only a fork can
# give that up. The arguments are the memory limit, the number of the seccomp system call, and the
# filter in hexadecimal. Without a sandbox there are none.

module Jobsmith
  module Confinement
    MEMORY, SECCOMP, FILTER = ARGV.slice!(0..)
    SET_MODE_FILTER = 1
    ALL_THREADS = 1
    INSTRUCTION_BYTES = 8
    NETWORK_ERRORS = /\A(Socket(Error|::)|Net::|Resolv)/

    class << self
      # jobsmith's caller may have left files open, such as the pipe of `-l <(command)`.
      def close_inherited_files
        return unless FILTER

        (3..255).each do |number|
          IO.for_fd(number).close
        rescue ArgumentError, SystemCallError
          # It is not open, or it is Ruby's own.
        end
      end

      def enter
        return unless FILTER

        Process.setrlimit(:CORE, 0)
        Process.setrlimit(:DATA, [MEMORY.to_i, Process.getrlimit(:DATA).last].min)
        code = [FILTER].pack("H*")
        program = [code.bytesize / INSTRUCTION_BYTES, code].pack("Sx6P")
        address = [program].pack("P").unpack1("J")
        exit!(1) unless syscall(SECCOMP.to_i, SET_MODE_FILTER, ALL_THREADS, address).zero?
      end

      # The rule and the message, if the sandbox is what caused the error.
      def explain(error)
        return unless FILTER
        if error.is_a?(NoMemoryError)
          return ["limit-exceeded", "it needs more than the sandbox's #{MEMORY.to_i >> 20} MiB of memory"]
        end

        act = act_of(error) or return
        ["template-failed", "the sandbox stopped it, since it #{act}; --no-sandbox allows that"]
      end

      # Landlock refuses with EACCES, and the filter with ENOSYS.
      private def act_of(error)
        return "reads the environment" if error.is_a?(KeyError) && from_env?(error)
        return "uses the network" if error.class.name&.match?(NETWORK_ERRORS)
        return "reads or writes a file" if error.is_a?(Errno::EACCES)
        return unless error.is_a?(Errno::ENOSYS)

        case error.message.b
        when /socket|connect|getaddrinfo/n then "uses the network"
        when / @ /n then "reads or writes a file"
        else "starts a process or makes another system call"
        end
      end

      private def from_env?(error)
        error.receiver.equal?(ENV)
      rescue ArgumentError
        false
      end
    end
  end
end
