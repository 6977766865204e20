# YAML as Go writes it, since Go reads it. Ruby's to_yaml leaves bare some strings that Go takes
# for numbers or booleans. It needs escape.rb.
require "date"
require "yaml"

go_yaml = Module.new do
  extend self
  extend escape

  def dump(value)
    document = Psych::Nodes::Document.new([], [], true)
    document.children << node(value)
    stream = Psych::Nodes::Stream.new
    stream.children << document
    stream.to_yaml.sub(/^\.\.\.\n\z/, "")
  end

  def node(value)
    case value
    when Hash
      entries = value.sort { |(a, _), (b, _)| compare_keys(a.to_s, b.to_s) }
      collection(Psych::Nodes::Mapping.new, entries.flatten(1))
    when Array then collection(Psych::Nodes::Sequence.new, value)
    when String then Psych::Nodes::Scalar.new(value, nil, nil, true, true, style(value))
    else Psych::Nodes::Scalar.new(value.nil? ? "null" : text(value))
    end
  end

  def collection(parent, members)
    members.each { |member| parent.children << node(member) }
    parent
  end

  # At the first difference, letters come last and runs of digits compare by value.
  def compare_keys(a, b)
    at = (0...[a.length, b.length].min).find { |index| a[index] != b[index] }
    return a.length <=> b.length if at.nil?

    rank(a, at) <=> rank(b, at)
  end

  def rank(key, at)
    return [1, key[at]] if key[at].match?(/[[:alpha:]]/)

    digits = key[at..][/\A[0-9]*/]
    [0, (key[0...at][/[0-9]*\z/] + digits).to_i, digits.length, key[at]]
  end

  def style(string)
    return Psych::Nodes::Scalar::LITERAL if string.include?("\n")
    return Psych::Nodes::Scalar::DOUBLE_QUOTED if word?(string) || number?(string) || time?(string)

    Psych::Nodes::Scalar::PLAIN
  end

  def word?(string)
    words = %w[null y yes on true n no off false].flat_map { |word| [word, word.capitalize, word.upcase] }
    string.match?(/\A(|~|<<|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))\z/) || words.include?(string)
  end

  def number?(string)
    return false unless string.match?(/\A[-+.0-9]/)

    digits = string.start_with?(".") ? string.gsub(/(?<=[0-9])_(?=[0-9])/, "") : string.delete("_")
    return digits.to_f.finite? if digits.match?(/\A[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?\z/i)

    digits.match?(/\A[-+]?0(x\h+|o[0-7]+|b[01]+)\z/i) && Integer(digits).bit_length <= 64
  end

  def time?(string)
    return true if string.match?(/\A[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+(\.[0-9_]*)?\z/)

    clock = /([01]?[0-9]|2[0-3]):[0-5]?[0-9]:[0-5]?[0-9]([.,][0-9]+)?/
    date = string.match(/\A(\d{4})-(\d\d?)-(\d\d?)([Tt]#{clock}(Z|[-+]\d\d:\d\d)| +#{clock})?\z/)
    !date.nil? && Date.valid_date?(*date[1..3].map(&:to_i), Date::GREGORIAN)
  end
end
