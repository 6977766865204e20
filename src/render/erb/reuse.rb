# Decides which templates need not run again on the next instance.

module Jobsmith
  # Which `def` is in force for each method that templates define. Two templates may use one name.
  module Definitions
    module Hook
      private def method_added(name)
        Purity.overlook { Definitions.record(self, name) }
        super
      end
    end

    @current = {}.freeze

    class << self
      attr_reader :current

      def follow = Module.prepend(Hook)

      def record(owner, name)
        key = [owner, name]
        place = owner.instance_method(name).source_location
        @current = @current.merge(key => place).freeze unless @current[key] == place
      end
    end
  end

  # A template's result is kept if it read nothing of its instance and gave the same as on the one
  # before, and only if the whole job was pure: what one template stores, another may read.
  class Reuse
    # On fewer instances, running the templates takes less time than watching them.
    FEWEST_INSTANCES = 16

    def initialize
      @kept = {}
    end

    # The block renders one instance.
    def learn(&instance)
      @learning = true
      stop unless Purity.watch(&instance)
      @learning = false
    end

    # `definitions` are those from before the run. A template that changed them must run again.
    def offer(template, definitions)
      @kept[template] = definitions if @learning && definitions == Definitions.current
    end

    def covers?(template) = @kept[template] == Definitions.current
    def forget(template) = @kept.delete(template)
    def active? = @learning || !@kept.empty?

    def stop
      @learning = false
      @kept.clear
    end
  end
end
