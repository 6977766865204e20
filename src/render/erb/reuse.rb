# Decides which templates need not run again on the next instance.

module Jobsmith
  # Which `def` is in force for each method that templates define. Two templates may use one name.
  module Definitions
    module Hook
      private def method_added(name)
        Purity.unobserved { Definitions.record(self, name) }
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

  # A template's result is reused if the template read nothing of its instance, and gave the same
  # on two instances. The whole job must be pure, since one template may read what another stores.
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
