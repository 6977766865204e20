# What a template can call. Templates define methods and constants on the context, so its helpers
# live elsewhere.

module Bosh
  module Common
    module Template
      class UnknownProperty < StandardError
        attr_reader :name

        def initialize(name)
          @name = name
          super("Can't find property '#{name}'")
        end
      end

      class UnknownLink < StandardError
        def initialize(name)
          @name = name
          super("Can't find link '#{name}'")
        end
      end
    end
  end
end

module Jobsmith
  # What `if_p` and `if_link` return, for `.else`. It has no receiver once a branch has been taken.
  class ElseBranch
    def initialize(receiver) = @receiver = receiver
    def else = (yield if @receiver)
    def else_if_p(*names, &block) = @receiver ? @receiver.if_p(*names, &block) : self
    def else_if_link(name, &block) = @receiver ? @receiver.if_link(name, &block) : self

    TAKEN = new(nil)
  end

  # `p` and `if_p`, for anything that has `jobsmith_property`.
  module Properties
    def p(names, *fallback)
      names = Array(names)
      names.each do |name|
        value = jobsmith_property(name)
        return value unless value.nil?
      end
      return fallback.first if fallback.size == 1

      Trace.failed_link = @jobsmith_link
      Kernel.raise Bosh::Common::Template::UnknownProperty, names
    end

    def if_p(*names)
      values = names.map do |name|
        value = jobsmith_property(name)
        return ElseBranch.new(self) if value.nil?

        value
      end
      yield(*values)
      ElseBranch::TAKEN
    end

    def lookup_property(values, name) = Trace.lookup(values, name)
  end

  module LinkProperties
    include Properties

    def properties = @values.tap { Trace.record(@unknown_values) }

    private def jobsmith_property(name)
      Trace.link_read = [@jobsmith_link, name]
      Trace.lookup(@values, name, @unknown_values)
    end
  end

  class LinkInstance
    include LinkProperties

    attr_reader :name, :index, :id, :az, :address, :bootstrap

    def initialize(link, facts)
      @jobsmith_link = link
      @name, @index, @id, @az, @address, @bootstrap, @values =
        facts.values_at("name", "index", "id", "az", "address", "bootstrap", "properties")
    end
  end

  class Link
    include LinkProperties

    STATUS_TERMS = { "healthy" => "s3", "unhealthy" => "s1", "all" => "s4" }.freeze
    FIRST_CHECK_TERMS = { "synchronous" => "y1", "asynchronous" => "y0" }.freeze

    # `unknowns` are the branches of `content` that had an unknown value.
    def initialize(name, content, unknowns, az_numbers)
      @unknowns = unknowns
      @unknown_values = unknowns["properties"]
      @jobsmith_link = name
      @content = content
      @values = content["properties"]
      @query = content["query"]
      @az_numbers = az_numbers
    end

    def instances
      Trace.used_addresses = true
      Trace.record(@unknowns[@query ? "query" : "instances"], opaque: true)
      @instances ||= @content["instances"].map { |facts| LinkInstance.new(@jobsmith_link, facts) }
    end

    # A manual link has no query, only the address that it was given.
    def address(criteria = {})
      Trace.used_addresses = true
      Trace.record(@unknowns[@query ? "query" : "address"], opaque: true)
      return @content["address"] unless @query

      uuid, numbers = criteria[:uuid], @query["numbers"]
      return "#{uuid}.#{@query["suffix"]}" if uuid && !numbers

      terms = [
        *("m#{numbers.fetch(uuid) { raise UnknownInstance }}" if uuid),
        *criteria[:azs]&.map { |az| az_term(az) },
        *@query["terms"],
        STATUS_TERMS.fetch(criteria[:status], "s0"),
        *FIRST_CHECK_TERMS[criteria[:initial_health_check]]
      ]
      "q-#{terms.sort.join}.#{@query["suffix"]}"
    end

    private def az_term(az)
      Trace.used_az_numbers = true
      "a#{az && @az_numbers.fetch(az) { raise UnknownAz }}"
    end
  end

  class UnknownAz < RuntimeError; end
  class UnknownInstance < RuntimeError; end

  # A link that is given by hand, with no `instances`.
  class LinkWithoutInstances < NoMethodError; end

  # `spec` and what is inside it. Templates list a network's members with `methods(false)`.
  class Spec < OpenStruct
    # OpenStruct defines two methods for each member, which is slow. Only a member that hides a
    # method needs them.
    def initialize(members = nil)
      super()
      members&.each do |name, value|
        Spec.method_defined?(name) ? self[name] = value : @table[name.to_sym] = value
      end
    end

    def methods(regular = true) = regular ? super : marshal_dump.keys
    def respond_to_missing?(name, include_private = false) = @table.key?(name) || super
  end

  # One job's data on one instance. Each part is loaded when a template first asks for it.
  class Scope
    def self.structs(value, kind)
      case value
      when Hash then kind.new(value.transform_values { |inner| structs(inner, kind) })
      when Array then value.map { |inner| structs(inner, kind) }
      else value
      end
    end

    def initialize(inputs, instance_dump, wanted)
      @inputs = inputs
      @instance_dump = instance_dump
      @wanted = wanted
    end

    def raw_properties = @inputs.properties
    def unknown_properties = @inputs.unknowns["properties"]

    def properties
      Trace.reads << ""
      Trace.record(unknown_properties, as_struct: true)
      @properties_read = @properties ||= Scope.structs(raw_properties, OpenStruct)
    end

    def fact(name)
      Trace.instance_read = true
      facts[name].tap { |value| Trace.record(value) }
    end

    def spec
      Trace.instance_read = Trace.used_addresses = true
      Trace.reads << "" if @wanted.include?("properties")
      @inputs.expose_links if @wanted.include?("links")
      Trace.record(unknown_members, as_struct: true)
      @spec_read = @spec ||= Scope.structs(members, Spec)
    end

    def link(name)
      content = @inputs.link(name)
      unknowns = @inputs.unknowns.dig("links", name) || {}
      known = content.is_a?(Hash) && content.key?("instances")
      if known && !content["instances"]
        raise LinkWithoutInstances.new("undefined method 'map' for nil", name)
      end
      return Link.new(name, content, unknowns, @inputs.az_numbers) if known

      Trace.record(unknowns, opaque: true)
      nil
    end

    # Whether the template that just ran assigned to a member of `properties` or `spec`.
    def edited?
      properties, spec = @properties_read, @spec_read
      @properties_read = @spec_read = nil
      (properties && differs?(properties, raw_properties)) ||
        (spec && differs?(spec, @pristine ||= members(load_facts)))
    end

    private

    def load_facts = Marshal.load(@instance_dump)
    def facts = @facts ||= load_facts

    # Structs are slow to build, so large members are filled only for a job that may read them.
    def members(instance = facts)
      own = { "release" => @inputs.release }
      own["job"] = nil unless @wanted.include?("job")
      own["properties"] = raw_properties if @wanted.include?("properties")
      own["links"] = @inputs.public_links if @wanted.include?("links")
      instance.merge(own)
    end

    def unknown_members
      @unknown_members ||=
        (@inputs.unknown_facts? ? members : {}).merge(@inputs.unknowns.slice(*@wanted))
    end

    def differs?(struct, plain)
      case plain
      when Hash
        table = struct.is_a?(OpenStruct) && struct.instance_variable_get(:@table)
        !table || table.size != plain.size ||
          plain.any? { |key, inner| differs?(table[key.to_sym], inner) }
      when Array
        !struct.is_a?(Array) || struct.size != plain.size ||
          struct.zip(plain).any? { |pair| differs?(*pair) }
      else !struct.eql?(plain) && !struct.equal?(plain)
      end
    end
  end
end

class JobsmithContext
  include Jobsmith::Properties

  UnknownProperty = Bosh::Common::Template::UnknownProperty
  UnknownLink = Bosh::Common::Template::UnknownLink

  # Has no local variable, since the compiled template would see it.
  def self.jobsmith_compile(...) = class_eval(...)

  def spec = @jobsmith.spec
  def name = @jobsmith.fact("name")
  def index = @jobsmith.fact("index")
  def properties = @jobsmith.properties
  def get_binding = binding
  def link(name) = @jobsmith.link(name) || Kernel.raise(UnknownLink, name)

  def raw_properties
    Jobsmith::Trace.reads << ""
    Jobsmith::Trace.record(@jobsmith.unknown_properties)
    @jobsmith.raw_properties
  end

  def if_link(name)
    found = @jobsmith.link(name) or return Jobsmith::ElseBranch.new(self)
    yield found
    Jobsmith::ElseBranch::TAKEN
  end

  private def jobsmith_property(name)
    Jobsmith::Trace.reads << name
    Jobsmith::Trace.link_read = nil
    Jobsmith::Trace.lookup(@jobsmith.raw_properties, name, @jobsmith.unknown_properties)
  end
end
