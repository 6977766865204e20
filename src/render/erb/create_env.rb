# What differs under `bosh create-env`. Only a Ruby that renders for it loads this.

require "yaml"

module Jobsmith
  # `spec` and `properties`. Any name that is no member gives nil, even `to_h` and `[]`.
  class Members
    def initialize(members) = @table = members.transform_keys(&:to_sym)

    def method_missing(name, value = nil, *)
      return @table[name] unless name.end_with?("=")

      @table[name[0..-2].to_sym] = Scope.structs(value, Members)
    end

    def respond_to_missing?(name, _private = false) = @table.key?(name) || name.end_with?("=")
  end

  class Scope
    def properties
      Trace.reads << ""
      Trace.record(unknown_properties, as_struct: true)
      @properties ||= Scope.structs(raw_properties, Members)
    end

    def spec
      members = facts.merge(@inputs.members)
      Trace.record(members, as_struct: true) if @inputs.unknown_facts?
      @spec ||= Scope.structs(members, Members)
    end

    def fact(name) = name == "name" ? @inputs.members.dig("job", "name") : facts[name]
  end

  class ElseBranch
    undef_method :else_if_link
  end

  # Each file has a process of its own, so nothing carries over.
  class Rendering
    def run(instances)
      instances.product(@job.templates) do |instance, template|
        child = fork do
          Confinement.enter
          render_template(template, instance)
          @channel.flush
          exit!(Worker::FINISHED)
        end
        exit!(1) unless Process.wait2(child).last.exitstatus == Worker::FINISHED
      end
    end
  end

  def Libraries.load_for(code) = (require "rubygems" if code.include?("Gem"))
end

class JobsmithContext
  undef_method :link
  def if_link(_name) = false
end

class Hash
  def recursive_merge!(other)
    update(other) do |_, ours, theirs|
      [ours, theirs].all?(Hash) ? ours.recursive_merge!(theirs) : theirs
    end
  end
end

JSON.singleton_class.prepend(Module.new do
  def dump(value, *) = value.is_a?(String) || value.is_a?(Numeric) ? value.inspect : super
end)
