# Renders one job's templates for each binding and instance, and writes the frames that reply.rs reads.

module Jobsmith
  class Template
    FILE_PREFIX = "jobsmith-template-".freeze

    attr_reader :file, :siblings

    # The Ruby inside a source's tags, without comment tags.
    def self.code(source) = source.b.scan(/<%(?![%#])(.*?)%>/mn).join("\n")

    def initialize(source, number, siblings)
      @source = source
      @file = "#{FILE_PREFIX}#{number}"
      @method = :"jobsmith_template_#{number}"
      @siblings = siblings
    end

    # The notes, and the output.
    def render(context)
      Trace.reset
      begin
        compile
        output = context.__send__(@method)
        raise LocalJumpError unless output.is_a?(Finished)
      rescue Exception => e # The Director counts `exit` and syntax errors as ordinary failures too.
        failure = Failure.new(e, self).to_h
      end
      notes = { failure: failure, unresolved: Trace.unresolved&.to_s, used_az_numbers: Trace.used_az_numbers }.compact
      [notes.empty? ? "" : JSON.generate(notes), failure ? "" : output.text]
    end

    # Whether an exception began at a `raise` of this template, and not in a method that the line calls.
    def raises_at?(origin)
      origin.path == @file && @source.b.lines[origin.lineno - 1]&.match?(/\b(raise|fail)\b/) &&
        (origin.label.start_with?("block", "rescue") || @source.b.include?("def #{origin.base_label}"))
    end

    private

    # Tells a template that ran to its end from one that left early with `return` or `next`.
    Finished = Struct.new(:text)

    # A block, unlike a method body, may define classes and constants. Line 1 of the source stays line 1.
    def compile
      return if @compiled

      body = ERB.new(@source, trim_mode: "-").src.sub(/\A(#.*\n)*/, "")
      ruby = "define_method(:#{@method}) do #{body}\n::Jobsmith::Template::Finished.new(_erbout) end"
      @compiled = JobsmithContext.jobsmith_compile(ruby, @file, 1)
    end
  end

  # What a job's templates see besides their instance. A part is loaded anew only after a template changed it.
  class Inputs
    attr_reader :release, :az_numbers

    def initialize(properties_dump, link_dumps, facts_dump)
      @properties_dump = properties_dump
      @link_dumps = link_dumps
      @release, @az_numbers, Trace.expects_unresolved = Marshal.load(facts_dump)
      @links = {}
      @pristine = {}.compare_by_identity
    end

    def properties = (@properties_read = @properties ||= Marshal.load(@properties_dump))

    def link(name)
      dump = @link_dumps[name] or return
      @links_read = true
      @links[name] ||= Marshal.load(dump)
    end

    def public_links
      @link_dumps.to_h { |name, _| [name, link(name).then { |content| content.is_a?(Hash) ? content.except("query") : content }] }
    end

    # Forgets the properties if they were changed, and says so.
    def discard_changed_properties
      return false unless @properties_read

      @properties_read = nil
      changed?(@properties, @properties_dump).tap { |changed| @properties = nil if changed }
    end

    def discard_changed_links
      return false unless @links_read

      @links_read = false
      !!@links.reject! { |name, content| changed?(content, @link_dumps[name]) }
    end

    private def changed?(value, dump) = value != (@pristine[dump] ||= Marshal.load(dump))
  end

  class Job
    # Code that may keep something from one template or instance to the next, or differ between two runs.
    STATEFUL = /@[@a-z_]|\$[a-z_]\w|\b[A-Z]\w*\s*(\|\|)?=[^=~>]|define_|Thread|ENV|Random|\b(rand|sample|shuffle|now)\b|Crypt/
    LARGE_MEMBERS = %w[job properties links].freeze
    MEMBERS = %w[deployment job index bootstrap name id az networks dns_domain_name address persistent_disk ip release
                 properties links].join("|").freeze
    # A use of `spec` that may reach any member. Prose, as in "network spec: x" or "the spec says", is none.
    WHOLE_SPEC = /\bspec\b(?!\.(?:#{MEMBERS})\b|:\s| (?!(?:if|unless|do|then|else|end|and|or|in|rescue|while|until)\b)[a-z])/
    # The Director's context holds these as instance variables, which a template can read directly.
    DIRECTOR_VARIABLES = /@(spec|name|index|properties|raw_properties)\b/

    def initialize(sources, code, channel)
      @templates = []
      sources.each_with_index { |source, number| @templates << Template.new(source, number, @templates) }
      @stateful = STATEFUL.match?(code)
      @wanted = WHOLE_SPEC.match?(code) ? LARGE_MEMBERS : LARGE_MEMBERS.select { |name| code.include?("spec.#{name}") }
      @variables = code.scan(DIRECTOR_VARIABLES).flatten.uniq
      @channel = channel
      @latest = {}
    end

    def run(bindings)
      bindings.each do |*dumps, instances|
        @inputs = Inputs.new(*dumps)
        @constant = {}
        instances.each { |instance| render_instance(instance) }
      end
      @channel.flush
    end

    private

    # A template that read nothing of its instance gives the same on the next, and is not run again.
    def render_instance(instance)
      @context = nil
      @templates.each do |template|
        next @channel.write("=") if @constant[template]

        # jobsmith blames the first template without a reply for a crash or a timeout.
        @channel.flush
        reply(template, template.render(@context ||= new_context(instance)))
        @constant[template] = !Trace.instance_read && !@stateful
        @context = nil if @inputs.discard_changed_properties || @scope.edited?
      end
      return unless @inputs.discard_changed_links

      # Within an instance the Director lets a changed link reach later templates, so none can be skipped.
      @stateful = true
      @constant.clear
    end

    def new_context(instance)
      @scope = Scope.new(@inputs, instance, @wanted)
      context = JobsmithContext.new(@scope)
      @variables.each { |name| context.instance_variable_set("@#{name}", context.__send__(name)) }
      context
    end

    def reply(template, result)
      return @channel.write("=") if @latest[template] == result

      notes, output = @latest[template] = result
      @channel.write(["+", notes.bytesize, output.bytesize].pack("aVV"), notes, output)
    end
  end
end
