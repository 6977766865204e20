# Looks for stand-ins that a template accepts, after it has failed on the first ones.
#
# The search changes one unknown value at a time, and keeps a change with which the template gets
# further. It ends when the template passes, or when no change helps.

module Jobsmith
  class StandInSearch
    MOST_ATTEMPTS = 300
    MOST_SUSPECTS = 6
    MOST_WORDS = 8
    # A slow template must not run into jobsmith's time limit through the search.
    MOST_SECONDS = 3

    # Each unknown value in `tree`, with its path.
    def self.unknowns_in(tree, path = [], found = [])
      case tree
      when Unresolved then found << [tree.to_s, path]
      when Array then tree.each_with_index { |item, at| unknowns_in(item, [*path, at], found) }
      when Hash
        tree.each do |key, inner|
          key.is_a?(Unresolved) ? found << [key.to_s, path] : unknowns_in(inner, [*path, key], found)
        end
      end
      found
    end

    # `shared` has what the job's other templates have accepted.
    def initialize(template, inputs, shared)
      @template = template
      @inputs = inputs
      @shared = shared
      @paths = StandInSearch.unknowns_in(inputs.unknowns).group_by(&:first)
      @paths.transform_values! { |pairs| pairs.map(&:last) }
    end

    # Gives the best attempt. The block runs the template on other inputs.
    def run(first, &runner)
      @runner = runner
      attempt = @last&.choices&.any? ? attempt_with(@last.choices) : first
      # Most instances fail alike.
      is_repeat = @last && attempt.failure == @last.failure
      attempt.complaints = @last.complaints if is_repeat
      attempt = search(attempt) if attempt.error && !is_repeat
      @shared.update(attempt.choices)
      Trace.restore(attempt.trace)
      @last = attempt
    end

    private

    def search(attempt)
      @attempts = [attempt]
      @deadline = now + MOST_SECONDS
      while attempt.error && (better = improve(attempt))
        attempt = better
      end
      if attempt.error && @template.causes(attempt).any?
        complaints = Complaints.new(@template, attempt, @attempts, @paths)
        attempt.complaints = complaints.of_known_values { |change| attempt_with(attempt.choices, change) }
      end
      attempt
    end

    def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

    def attempt_with(choices, changes = {})
      choices.each { |unknown, value| changes = changes.merge(@paths[unknown].to_h { [_1, value] }) }
      @runner.call(@inputs.with(changes)).tap { |attempt| attempt.choices = choices }
    end

    # The taint analysis is slow, so the values that the failure names come first.
    def improve(attempt)
      named = named_in(attempt).first(MOST_SUSPECTS)
      improve_one_of(named, attempt) ||
        improve_one_of((guessed(@template.causes(attempt)) - named).first(MOST_SUSPECTS), attempt)
    end

    def improve_one_of(suspects, attempt)
      suspects.each do |unknown|
        candidates(unknown, attempt).each do |value|
          return nil if @attempts.size >= MOST_ATTEMPTS || now > @deadline

          @attempts << (other = attempt_with(attempt.choices.merge(unknown => value)))
          return other if further?(other, attempt)
        end
      end
      nil
    end

    # Those whose stand-in is a mere guess. The Director generates the others in a known form.
    def guessed(unknowns) = unknowns.map(&:to_s).uniq.select { @inputs.hints.key?(_1) }

    # The latest first.
    def read_by(attempt)
      guessed(attempt.unknown_reads.reverse.flat_map { StandInSearch.unknowns_in(_1.unknown).map(&:first) })
    end

    def named_in(attempt)
      refused = refused_by(attempt)
      return [refused] if refused

      message = attempt.message
      words = Complaints.words(message + @template.line(attempt.failure[:line]))
      quoted, others = read_by(attempt).partition do |unknown|
        values_of(unknown, attempt).any? { _1.is_a?(String) && message.include?(_1) }
      end
      quoted + others.select { |unknown| @paths[unknown].any? { words.include?(_1.last) } }
    end

    # The unknown value whose stand-in lacks the method that the template called.
    def refused_by(attempt)
      return unless attempt.error.is_a?(NoMethodError)

      receiver = attempt.error.receiver
      read_by(attempt).find { |unknown| values_of(unknown, attempt).include?(receiver) }
    rescue ArgumentError
      nil
    end

    def values_of(unknown, attempt) = @paths[unknown].map { |path| attempt.inputs.at(path) }

    def candidates(unknown, attempt)
      all = [@shared[unknown], *@inputs.hints[unknown], *nearest_words(unknown, attempt), *@inputs.shapes]
      all = all.compact.uniq - values_of(unknown, attempt)
      return all unless refused_by(attempt) == unknown

      all.select { |value| value.respond_to?(attempt.error.name) }
    end

    # The compared words that stand nearest to the failure, or to a line that reads the value.
    def nearest_words(unknown, attempt)
      reads = attempt.unknown_reads.select { StandInSearch.unknowns_in(_1.unknown).assoc(unknown) }
      lines = [*attempt.frames, *reads.flat_map(&:frames)].map(&:lineno)
      ranked = @template.compared.sort_by.with_index do |(_, line), at|
        [lines.map { (_1 - line).abs }.min || 0, at]
      end
      ranked.map(&:first).uniq.first(MOST_WORDS)
    end

    def further?(new, old)
      return true unless new.error

      order = new.position <=> old.position
      return order.positive? unless order.zero?

      # In a loop, the same line may now refuse the next value.
      refused = refused_by(new)
      return refused != refused_by(old) if refused

      new.failure[:raised] && old.failure[:raised] && size_of(new) < size_of(old)
    end

    # A template that gathers its complaints says less as they are settled. A quoted value does not count.
    def size_of(attempt)
      values = read_by(attempt).flat_map { values_of(_1, attempt) }.map(&:to_s).sort_by { -_1.size }
      values.reduce(attempt.message) { |text, value| text.gsub(value, "") }.scan(/\w+/).size
    end
  end
end
