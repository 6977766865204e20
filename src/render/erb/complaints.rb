# Finds the faults of known values in the message of a template that gathers its complaints and
# raises once. The taint analysis cannot, since any unknown value may add to such a message.
#
# A complaint is about a known value if it stays with every stand-in that was tried, names that
# value more exactly than any unknown one, and goes away when that value does.

module Jobsmith
  class Complaints
    # UAA separates some with a backslash and an `n`.
    SEPARATOR = /\n|\\n|; /
    # A shorter piece of a literal may be in a message by chance.
    SHORTEST_LITERAL = 6
    MOST_SUBJECTS = 3

    def self.words(text) = text.scan(/[[:alnum:]_-]+/)

    # `tried` are all attempts of the search. `unknown_paths` has the paths of each unknown value.
    def initialize(template, attempt, tried, unknown_paths)
      @template = template
      @attempt = attempt
      @tried = tried.select { |other| same_raise?(other) }
      @unknown_paths = unknown_paths.values.flatten(1)
    end

    # The block runs the template with one change to its inputs.
    def of_known_values
      return [] unless @attempt.failure[:raised]

      of(@attempt).select do |complaint|
        next false unless gathered?(complaint) && stays?(complaint)

        subjects(complaint).any? do |change|
          other = yield(change)
          !other.error || (same_raise?(other) && !of(other).include?(complaint))
        end
      end
    end

    private

    def of(attempt) = attempt.message.split(SEPARATOR).map(&:strip).reject(&:empty?)
    def same_raise?(other) = other.error && other.frames.map(&:lineno) == @attempt.frames.map(&:lineno)
    def stays?(complaint) = @tried.all? { |other| other.message.include?(complaint) }

    # Whether its words were written elsewhere than at the `raise`.
    def gathered?(complaint)
      at_raise, elsewhere = @template.literals(@attempt.error).partition { _1[:is_at_failure] }
      rest = pieces(at_raise).reduce(complaint) { |text, piece| text.sub(piece, "") }
      pieces(elsewhere).any? { |piece| piece.include?(" ") && rest.include?(piece) }
    end

    def pieces(literals)
      all = literals.flat_map { |literal| literal[:text].split(/\0|#{SEPARATOR}/o) }
      all.map(&:strip).select { |piece| piece.size >= SHORTEST_LITERAL }
    end

    # For each value that the complaint may be about, a change that would settle it.
    def subjects(complaint)
      words = Complaints.words(complaint)
      score = ->(path) { words.include?(path.last) ? path.count { words.include?(_1) } : 0 }
      rival = @unknown_paths.map(&score).max || 0
      changes = absent_keys(complaint).merge(known_keys(@attempt.inputs.at(["properties"]), ["properties"]))
      best = changes.select { |path, _| score.call(path) > rival }.max_by(MOST_SUBJECTS) { score.call(_1.first) }
      best.map { |path, value| { path => value } }
    end

    # A boolean is left out. It may only switch on the check of an unknown value.
    def known_keys(value, path, found = {})
      return found if @unknown_paths.include?(path)

      is_known = @unknown_paths.none? { |unknown| unknown.first(path.size) == path }
      found[path] = nil if is_known && path.last.is_a?(String) && ![nil, true, false].include?(value)
      case value
      when Hash then value.each { |key, inner| known_keys(inner, [*path, key], found) }
      when Array then value.each_with_index { |item, at| known_keys(item, [*path, at], found) }
      end
      found
    end

    # The dotted names in the complaint that a known map lacks.
    def absent_keys(complaint)
      paths = complaint.scan(/[\w-]+(?:\.[\w-]+)+/).map { |name| ["properties", *name.split(".")] }
      paths.select! do |path|
        inside_unknown = @unknown_paths.any? { |unknown| path.first(unknown.size) == unknown }
        !inside_unknown && @attempt.inputs.at(path[...-1]).is_a?(Hash) && @attempt.inputs.at(path).nil?
      end
      paths.to_h { |path| [path, "x"] }
    end
  end
end
