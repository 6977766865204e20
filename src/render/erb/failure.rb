# Describes an exception. Ruby's own messages quote values, so most are rebuilt from class and name.

module Jobsmith
  class Failure
    # Messages, or their starts, that can name only classes and counts.
    VALUE_FREE = Regexp.union(
      /\Ano implicit conversion (of|from) [\w:]+ (in)?to [\w:]+\z/,
      /\A[\w:]+ can't be coerced into [\w:]+\z/,
      /\Acan't convert [\w:]+ (in)?to [\w:]+\z/,
      /\Awrong number of arguments \([\w ,.+]+\)\z/,
      /\A(divided by 0|stack level too deep)\z/,
      /\Ainvalid value for (Integer|Float)\(\)/,
      /\Acomparison of [\w:]+(?= with )/
    )
    LONGEST_MESSAGE = 2000

    def initialize(error, template)
      @error = error
      @template = template
      @line = line
    end

    def to_h
      rule, message, property = classify
      reads = fault_of_code? ? [] : Trace.reads.reverse.uniq.first(20).map { |name| text(name) }
      { rule: rule, message: text(message), raised: !!@raised, line: @line,
        property: property && text(property), link: @link && text(@link), reads: reads,
        link_read: Trace.link_read&.map { text(_1) }, wanted: Wanted.by(@error) }
    end

    private

    def text(value) = value.to_s.dup.force_encoding(Encoding::UTF_8).scrub[0, LONGEST_MESSAGE]

    # No value can cause these, such as a call of a method that the template never defines.
    def fault_of_code?
      return true if @error.is_a?(ScriptError) || @error.instance_of?(NameError)

      @error.is_a?(NoMethodError) && @error.receiver.is_a?(JobsmithContext)
    rescue ArgumentError
      false
    end

    def line
      place = /^#{@template.file}:(\d+)/
      [*(text(@error.message) if @error.is_a?(SyntaxError)), *@error.backtrace].each do |entry|
        (found = text(entry)[place, 1]) and return found.to_i
      end
      nil
    end

    def classify
      stopped = Confinement.explain(@error) and return stopped

      case @error
      when JobsmithContext::UnknownProperty then unknown_property
      when JobsmithContext::UnknownLink
        link = @error.instance_variable_get(:@name)
        ["link-missing", "it reads the link `#{link}`, which the job does not have"]
      when LinkWithoutInstances
        ["link-missing", "it reads the link `#{@error.name}`, which is given without instances"]
      when NameError then missing_library(@error.name) || ["template-failed", undefined_name]
      when LoadError
        missing_library(@error.path) || ["template-failed", "cannot load `#{@error.path}`"]
      else ["template-failed", other_message]
      end
    end

    def unknown_property
      names = Array(@error.name)
      @link = Trace.failed_link
      @raised = !@link
      return ["property-missing", names.drop(1).join(", "), names.first] unless @link

      ["template-failed", "link #{@link} has no property `#{names.join(", ")}`"]
    end

    def missing_library(word)
      library = Libraries.missing(word) or return
      ["not-checked", "it needs the Ruby gem #{library.tr("_", "-")}, which is not installed"]
    end

    def undefined_name
      return "undefined name `#{@error.name}`" unless @error.is_a?(NoMethodError)

      receiver = @error.receiver
      return "undefined method `#{@error.name}`" if receiver.is_a?(JobsmithContext)

      "undefined method `#{@error.name}` for #{receiver.nil? ? "nil" : receiver.class}"
    rescue ArgumentError
      "undefined method `#{@error.name}`"
    end

    def other_message
      return "it is not valid Ruby (syntax error)" if @error.is_a?(SyntaxError)
      return "link.address was asked for an AZ that does not exist" if @error.is_a?(UnknownAz)
      return "link.address was asked for an id that the link lacks" if @error.is_a?(UnknownInstance)
      return "a map has no key `#{@error.key}`" if missing_key?
      return "it called exit" if @error.is_a?(SystemExit) && @error.message == "exit"
      return @error.message if (@raised = raised_by_template?)

      [@error.class, *text(@error.message)[VALUE_FREE]].join(": ").sub(/comparison of \S+/, "\\0 failed")
    end

    def missing_key?
      return false unless @error.is_a?(KeyError) && !raised_by_template?

      @error.key.is_a?(String) || @error.key.is_a?(Symbol)
    rescue ArgumentError
      false
    end

    def raised_by_template?
      origin = @error.backtrace_locations&.first
      return false unless origin&.path&.start_with?(Template::FILE_PREFIX)

      return true if @error.instance_of?(RuntimeError) || @error.is_a?(SystemExit)

      @template.siblings.any? { |template| template.raises_at?(origin) }
    end
  end
end
