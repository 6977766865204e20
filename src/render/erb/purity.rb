# Tells whether templates use a clock, chance, or state that outlives their run.
# Whatever is not listed here as pure counts as impure, which costs only time.

module Jobsmith
  # Variables and constants are used without a call, so they are found in the compiled code.
  module Bytecode
    STATE = %i[getglobal setglobal getinstancevariable setinstancevariable getclassvariable
               setclassvariable setconstant defineclass definesmethod once].freeze
    # `A::B` is two of the first before Ruby 3.2, and one of the second since.
    CONSTANT_READS = %i[getconstant opt_getconstant_path].freeze

    class << self
      # Whether any branch, taken or not, uses a variable or a constant that may change.
      def touches_state?(method)
        constants = []
        each_instruction(RubyVM::InstructionSequence.of(method).to_a) do |name, operand|
          return true if STATE.include?(name)

          constants.concat(Array(operand)) if CONSTANT_READS.include?(name)
        end
        !unchanging?(constants.uniq - [:"", nil])
      end

      private

      # `code` is nested arrays, among which an instruction starts with its name.
      def each_instruction(code, &visit)
        visit.call(code) if code.first.is_a?(Symbol)
        code.each { |part| each_instruction(part, &visit) if part.is_a?(Array) }
      end

      # Whether each constant is a module or deeply frozen. `A::B` looks `B` up in the module `A`.
      def unchanging?(names)
        modules = [JobsmithContext]
        names.all? do |name|
          owners = modules.select { |owner| owner.const_defined?(name) }
          values = owners.map { |owner| owner.const_get(name) }
          modules |= values.grep(Module)
          !values.empty? && values.all? { |value| Ractor.shareable?(value) }
        end
      rescue ScriptError, StandardError
        false # An autoload failed.
      end
    end
  end

  # The methods whose result depends only on their receiver, their arguments and what they call.
  module PureMethods
    # Each of their methods is pure, apart from the exceptions.
    CLASSES = %w[Array Comparable Encoding Enumerable Enumerator Exception FalseClass Float Hash
                 Integer Jobsmith::Trace JobsmithContext MatchData NilClass Numeric Range Rational
                 Regexp String StringIO StringScanner Struct Symbol TrueClass].freeze
    EXCEPTIONS = %i[sample shuffle shuffle! all_symbols timeout timeout= default_external=
                    default_internal=].freeze

    # So is each method of these libraries, and of what is nested in them, apart from settings.
    LIBRARIES = %w[Base64 Bosh CGI Digest ERB::Escape ERB::Util IPAddr JSON Jobsmith Math
                   OpenStruct Psych Set Shellwords URI].freeze

    METHODS = {
      "BasicObject" => %i[! != == __send__ equal? initialize instance_eval instance_exec
                          method_missing],
      "Class" => %i[allocate new superclass],
      "File" => %i[basename dirname extname join],
      "Kernel" => %i[!~ <=> === =~ Array Float Hash Integer Rational String block_given? catch class
                     clone dup enum_for eql? fail format freeze frozen? initialize_clone
                     initialize_copy initialize_dup instance_of? is_a? itself kind_of? lambda loop
                     methods nil? proc public_send raise respond_to? respond_to_missing? send
                     sprintf tap then throw to_enum yield_self],
      "Marshal" => %i[dump load],
      "Module" => %i[< <= == === > >= ancestors method_added method_defined? name to_s],
      "Object" => %i[blank? presence present? require to_yaml try try!],
      "Proc" => %i[=== [] arity call lambda? new to_proc yield],
      "Ractor" => %i[[] current make_shareable shareable_proc]
    }.freeze

    # These reach identity or state, but the libraries use them only on objects of their own.
    INTERNALS = %i[[] []= __id__ const_defined? const_get current define_singleton_method
                   domain_types dump_tags hash instance_method instance_variable_get
                   instance_variable_set instance_variables load_tags method object_id owner
                   private_method_defined? singleton_class singleton_method_added].freeze
    LIBRARY_FILE = %r{/(forwardable|ipaddr|json|ostruct|psych|set|uri)(\.rb\z|/)}

    NAME_OF = Module.instance_method(:to_s)

    class << self
      def include?(owner, method)
        return true if owner <= Exception || owner <= OpenStruct

        name = NAME_OF.bind_call(owner).delete_prefix("#<Class:").delete_suffix(">")
        return !EXCEPTIONS.include?(method) if CLASSES.include?(name)
        return !(owner.singleton_class? && method.match?(/\w=\z/)) if library?(name)

        METHODS[name]&.include?(method) || false
      end

      def internal?(method, caller_path)
        INTERNALS.include?(method) && LIBRARY_FILE.match?(caller_path)
      end

      private def library?(name)
        LIBRARIES.any? { |library| name == library || name.start_with?("#{library}::") }
      end
    end
  end

  # Watches each method that templates call, directly or not, in C or in Ruby.
  module Purity
    # Watching is slow, and must not bring a template to its time limit.
    MOST_CALLS = 5_000_000

    class << self
      # Whether all that was observed in the block was pure.
      def watch
        @pure = true
        @calls = 0
        @pure_methods = Hash.new { |all, owner| all[owner] = {} }.compare_by_identity
        @tracer = TracePoint.new(:call, :c_call, :script_compiled) { |event| check(event) }
        @tracer.enable
        yield
        @tracer.disable
        @pure
      end

      # The tracer stays on between templates, because Ruby walks its heap to turn one on.
      def observe(&template) = with_mode(:observing, &template)
      def unobserved(&loading) = with_mode(:unobserved, &loading)

      private

      def with_mode(mode)
        outer = @mode
        @mode = mode
        yield
      ensure
        @mode = outer
      end

      def check(event)
        return unless @mode
        return if (@calls += 1) < MOST_CALLS && harmless?(event)

        @pure = false
        @tracer.disable
      end

      def harmless?(event)
        # Code from `eval` or a new file may use variables, and its bytecode has not been read.
        return false if event.event == :script_compiled
        return true if @mode == :unobserved

        owner = event.defined_class
        method = event.method_id
        (@pure_methods[owner][method] ||= PureMethods.include?(owner, method)) ||
          PureMethods.internal?(method, event.path)
      end
    end
  end
end

class Object
  # RubyGems does much to find that a file is loaded already. Loading a new one is still noticed.
  private def require(feature) = Jobsmith::Purity.unobserved { super(feature) }
end
