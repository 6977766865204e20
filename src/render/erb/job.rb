# Renders one job's templates on the instances of a binding, and writes the frames for reply.rs.

module Jobsmith
  # A job's properties and links. Each is loaded again only after a template has changed it.
  class Inputs
    # `unknowns` has the branches of "properties" and "links" that hold an unknown value. `typed`
    # is nil without stand-ins. Otherwise it lists each unknown value whose stand-in has the right
    # class, with true if the stand-in has the right form too.
    attr_reader :release, :members, :az_numbers, :unknowns, :typed
    # Other stand-ins to try: those of each guessed value, and those that may suit any.
    attr_reader :hints, :shapes

    def initialize(properties_dump, link_dumps, facts_dump)
      @properties_dump = properties_dump
      @link_dumps = link_dumps
      @release, @members, @az_numbers, @unknown_facts, @unknowns, @typed, @hints, @shapes,
        @follows_branches = Marshal.load(facts_dump)
      @facts_dump = facts_dump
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

    # The value at a path that starts with "properties", or with "links" and a name.
    def at(path)
      @unchanged ||= {}
      top, steps = Inputs.split(path)
      Inputs.dig(@unchanged[top] ||= Marshal.load(dump_at(top)), steps)
    end

    # A copy with other values at some paths. Nil removes a key.
    def with(changes)
      trees = Hash.new { |loaded, top| loaded[top] = Marshal.load(dump_at(top)) }
      changes.each do |path, value|
        top, (*steps, last) = Inputs.split(path)
        parent = Inputs.dig(trees[top], steps)
        next unless last && (parent.is_a?(Hash) || parent.is_a?(Array))

        value.nil? ? parent.delete(last) : parent[last] = value
      end
      dumps = trees.to_h { |top, tree| [top[1], Marshal.dump(tree)] }
      Inputs.new(dumps.delete(nil) || @properties_dump, @link_dumps.merge(dumps), @facts_dump)
    end

    def self.split(path) = path.partition.with_index { |_, at| at < (path.first == "links" ? 2 : 1) }

    def self.dig(tree, steps)
      steps.reduce(tree) { |value, step| value[step] if value.is_a?(Hash) || (value.is_a?(Array) && step.is_a?(Integer)) }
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

    private def dump_at((_, link)) = link ? @link_dumps[link] : @properties_dump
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
      @searches = {}
      @accepted = {}
    end

    def run(instances)
      Confinement.enter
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
      @context ||= context_with(JobsmithContext.new, @scope = scope(@inputs, instance))
      Trace.reset
      attempt = template.attempt(@context, @inputs)
      attempt = try_other_stand_ins(template, attempt, instance) if attempt.error && @inputs.typed && Trace.unresolved
      result = template.result(attempt)
      repeated = @latest[template] == result
      repeated ? @channel.write("=") : reply(template, result)

      @reuse.offer(template, definitions) if repeated && !Trace.instance_read
      # Within an instance the Director lets a changed link reach later templates.
      @reuse.stop if @reuse.active? && @inputs.links_changed?
      @context = nil if @inputs.discard_changed_properties
    end

    # Each attempt gets a copy of the context, which may hold what earlier templates have set.
    def try_other_stand_ins(template, first, instance)
      search = @searches[template] ||= StandInSearch.new(template, @inputs, @accepted)
      search.run(first) do |inputs|
        Trace.clear
        template.attempt(context_with(@context.clone, scope(inputs, instance)), inputs)
      end
    end

    def scope(inputs, instance) = Scope.new(inputs, instance, @job.wanted_members)

    def context_with(context, scope)
      context.instance_variable_set(:@jobsmith, scope)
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
