# Renders one job's templates on the instances of a binding, and writes the frames for reply.rs.

module Jobsmith
  # A job's properties and links. Each is loaded again only after a template has changed it.
  class Inputs
    # `unknowns` has the branches of "properties" and "links" that hold an unknown value. `typed`
    # is nil without stand-ins. Otherwise it lists each unknown value whose stand-in has the right
    # class, with true if the stand-in has the right form too.
    attr_reader :release, :members, :az_numbers, :unknowns, :typed

    def initialize(properties_dump, link_dumps, facts_dump)
      @properties_dump = properties_dump
      @link_dumps = link_dumps
      @release, @members, @az_numbers, @unknown_facts, @unknowns, @typed, @follows_branches =
        Marshal.load(facts_dump)
      @links = {}
      @pristine = {}.compare_by_identity
    end

    # Whether the release or the instance has an unknown value.
    def unknown_facts? = @unknown_facts
    def follows_branches? = @follows_branches
    def properties = (@properties_read = @properties ||= Marshal.load(@properties_dump))

    def link(name)
      dump = @link_dumps[name] or return
      expose_links
      @links[name] ||= Marshal.load(dump)
    end

    def public_links
      @link_dumps.to_h do |name, _|
        content = link(name)
        [name, content.is_a?(Hash) ? content.except("query") : content]
      end
    end

    # Forgets the properties if they were changed, and says so.
    def discard_changed_properties
      return false unless @properties_read

      @properties_read = nil
      changed?(@properties, @properties_dump).tap { |changed| @properties = nil if changed }
    end

    def expose_links = @links_read = true

    def links_changed?
      if @links_read
        @links_changed ||= @links.any? { |name, content| changed?(content, @link_dumps[name]) }
      end
      @links_read = false
      @links_changed
    end

    def discard_changed_links
      @links.clear if links_changed?
      @links_changed = false
    end

    private def changed?(value, dump) = value != (@pristine[dump] ||= Marshal.load(dump))
  end

  # What is known of a job from its sources alone. It is worked out once, before any fork.
  class Job
    LARGE_MEMBERS = %w[job properties links].freeze
    # Parsing is slow. Code without this text reads no large member and no instance variable.
    WORTH_PARSING = /\bspec\b(?!\.(?:address|az|bootstrap|deployment|id|index|ip|name|networks)\b)|
                     #{Regexp.union(Survey::VARIABLES.map(&:to_s))}/x

    attr_reader :templates, :wanted_members, :variables

    def initialize(sources)
      codes = sources.map { |source| Template.code(source) }
      Libraries.load_for(codes.join("\n"))
      @templates = []
      sources.each { |source| @templates << Template.new(source, @templates.size, @templates) }
      relevant = @templates.select.with_index { |_, at| WORTH_PARSING.match?(codes[at]) }
      surveys = relevant.map(&:survey)
      @wanted_members = LARGE_MEMBERS & surveys.flat_map(&:spec_members).map(&:to_s)
      @variables = surveys.flat_map(&:variables).uniq
    end
  end

  # The work of one fork.
  class Rendering
    def initialize(job, inputs, channel)
      @job = job
      @inputs = inputs
      @channel = channel
      @reuse = Reuse.new
      @latest = {}
    end

    def run(instances)
      rest = instances.size >= Reuse::FEWEST_INSTANCES ? render_and_learn(instances) : instances
      rest.each { |instance| render_instance(instance) }
      @channel.flush
    end

    private

    # Returns the instances that are left.
    def render_and_learn(instances)
      first, second, *rest = instances
      Definitions.follow
      # The first instance is not watched for purity, since it compiles the templates and loads
      # their libraries.
      render_instance(first)
      return [second, *rest] if @job.templates.any?(&:touches_state?)

      @reuse.learn { render_instance(second) }
      rest
    end

    def render_instance(instance)
      @context = nil
      @job.templates.each do |template|
        next @channel.write("=") if @reuse.covers?(template)

        render_template(template, instance)
      end
      @inputs.discard_changed_links
    end

    def render_template(template, instance)
      # jobsmith blames the first template without a reply for a crash or a timeout.
      @channel.flush
      definitions = Definitions.current
      @reuse.forget(template)
      # Looking for edits is slow, so it waits until the context is about to be used again.
      @context = nil if @context && @scope.edited?
      result = template.render(@context ||= new_context(instance), @inputs)
      repeated = @latest[template] == result
      repeated ? @channel.write("=") : reply(template, result)

      @reuse.offer(template, definitions) if repeated && !Trace.instance_read
      # Within an instance the Director lets a changed link reach later templates.
      @reuse.stop if @reuse.active? && @inputs.links_changed?
      @context = nil if @inputs.discard_changed_properties
    end

    def new_context(instance)
      @scope = Scope.new(@inputs, instance, @job.wanted_members)
      context = JobsmithContext.new(@scope)
      @job.variables.each do |name|
        context.instance_variable_set(name, context.__send__(name[1..]))
      end
      context
    end

    def reply(template, result)
      notes, output = @latest[template] = result
      @channel.write(["+", notes.bytesize, output.bytesize].pack("aVV"), notes, output)
    end
  end
end
