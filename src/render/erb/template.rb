# One ERB template, compiled to a method of the context.

module Jobsmith
  class Template
    FILE_PREFIX = "jobsmith-template-".freeze

    # By source, since jobs share many templates.
    TRANSLATIONS = {}
    SURVEYS = {}

    attr_reader :source, :file, :siblings

    # The Ruby inside a source's tags, without comment tags.
    def self.code(source) = source.b.scan(/<%(?![%#])(.*?)%>/mn).join("\n")

    # The part of a backtrace that is in templates.
    def self.frames(locations) = locations.select { |frame| frame.path&.start_with?(FILE_PREFIX) }

    def initialize(source, number, siblings)
      @source = source
      @file = "#{FILE_PREFIX}#{number}"
      @method = :"jobsmith_template_#{number}"
      @siblings = siblings
    end

    # Runs none of the template, so it can be done once for all forks.
    def translate_ahead
      ruby
    rescue StandardError
      # `render` meets the same error, and reports it.
    end

    # Only known once the template has run. A template that does not compile touches no state.
    def touches_state?
      @compiled && Bytecode.touches_state?(JobsmithContext.instance_method(@method))
    end

    # The body of the block that `ruby` defines the method with.
    def syntax_tree = RubyVM::AbstractSyntaxTree.parse(ruby).children.last.children.last

    def survey = SURVEYS[@source] ||= Survey.new(self)

    def parses?
      syntax_tree
    rescue SyntaxError
      false
    end

    # Ruby reports a missing `end` past the last line, hence the clamp.
    def line_of_syntax_error
      RubyVM::InstructionSequence.compile(ruby, @file)
      1
    rescue SyntaxError, StandardError, SystemStackError => e
      e.message.b[/#{@file}:(\d+)/n, 1].to_i.clamp(1, [@source.b.lines.size, 1].max)
    end

    def attempt(context, inputs)
      @branches ||= Branches.new(ruby, @file, syntax_tree) if inputs.follows_branches? && parses?
      compile
      output = Purity.observe { context.__send__(@method) }
      raise LocalJumpError unless output.is_a?(Finished)

      Attempt.new(self, inputs, output.text, nil)
    rescue Exception => e # The Director counts `exit` and syntax errors as ordinary failures too.
      Attempt.new(self, inputs, "", e)
    end

    # The notes, and the output. With `inputs.typed`, unknown values have stand-ins.
    def result(attempt)
      typed = attempt.inputs.typed
      failure = attempt.failure
      unresolved = unknown_read = Trace.unresolved
      if attempt.complaints&.any?
        failure = failure.merge(message: attempt.complaints.join("\n"))
        unresolved = nil
      elsif typed
        unresolved = failure ? causes(attempt).first : Trace.unresolved_except(typed)
      end
      # A failure that an unknown value may have caused is never shown.
      failure = failure.merge(literals: literals(attempt.error)) if failure && !unresolved
      notes = { failure: failure, unknown_read: unknown_read&.to_s, unresolved: unresolved&.to_s,
                used_az_numbers: Trace.used_az_numbers, used_addresses: Trace.used_addresses,
                missed_branches: @branches&.missed, choices: (attempt.choices if attempt.choices.any?) }.compact
      [notes.empty? ? "" : JSON.generate(notes), attempt.output]
    end

    # The unknown values that may have caused the failure. Most instances fail alike.
    def causes(attempt)
      Trace.restore(attempt.trace)
      reads = Trace.unknown_reads.map { [_1.unknown, _1.property, _1.frames.map(&:to_s)] }
      key = [attempt.failure, attempt.error.backtrace, reads, Trace.unknown_read_earlier]
      (@causes ||= {})[key] ||= TaintAnalysis.new(self, attempt.error, attempt.inputs.typed).unknowns
    end

    # The literals of the whole job, since one template may call another's methods.
    def literals(error)
      origin = Template.frames(error.backtrace_locations || []).first
      @siblings.flat_map { |template| template.own_literals(origin) }
    end

    def compared
      @compared ||= Compared.of(syntax_tree)
    rescue SyntaxError, StandardError, SystemStackError
      []
    end

    def line(number) = @source.scrub.lines[number.to_i - 1].to_s

    # Whether an exception began at a `raise` of this template, not in a method that the line calls.
    def raises_at?(origin)
      origin.path == @file && survey.raises_on?(origin.lineno) &&
        (origin.label.start_with?("block", "rescue") || survey.defines?(origin.base_label))
    end

    protected

    # `origin` is the frame at which the exception began.
    def own_literals(origin)
      line = origin.lineno if origin&.path == @file
      (@literals ||= {})[line] ||= Literals.of(syntax_tree, line)
    rescue SyntaxError, StandardError, SystemStackError
      []
    end

    private

    # Tells a template that ran to its end from one that left early with `return` or `next`.
    Finished = Struct.new(:text)

    def compile = @compiled ||= JobsmithContext.jobsmith_compile(@branches&.code || ruby, @file, 1)

    # A block, unlike a method body, may define classes and constants. Line 1 stays line 1.
    def ruby
      @ruby ||= begin
        body = TRANSLATIONS[@source] ||= ERB.new(@source, trim_mode: "-").src.sub(/\A(#.*\n)*/, "")
        "define_method(:#{@method}) do #{body}\n::Jobsmith::Template::Finished.new(_erbout) end"
      end
    end
  end
end
