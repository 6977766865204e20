# Writes a value so that the reader of each kind of file gets it back as it was.
# The module has no name, since all releases on a Director share one namespace.
escape = Module.new do
  extend self

  # Whether a property counts as given. Zero and anything empty do not.
  def given?(value)
    ![nil, false, 0, "", [], {}].include?(value)
  end

  def text(value)
    raise "cannot write a map or a list as text" if value.is_a?(Hash) || value.is_a?(Array)

    value.is_a?(Float) ? go_float(value) : value.to_s
  end

  # Go's spelling, with an exponent from a million up and below 0.0001.
  def go_float(number)
    return ".nan" if number.nan?
    return number.positive? ? ".inf" : "-.inf" if number.infinite?

    scientific = (0..16).map { |digits| format("%.#{digits}e", number) }.find { |spelt| spelt.to_f == number }
    (-4..5).cover?(scientific.split("e").last.to_i) ? number.to_s.delete_suffix(".0") : scientific
  end

  # Bare where gcfg, Kubernetes' ini reader, takes it so.
  def ini(value)
    bare = text(value)
    bare.match?(/["\\#;\n\r\0]|\A[ \t]|[ \t]\z/) ? ini_quoted(bare) : bare
  end

  def ini_quoted(value)
    bare = text(value)
    raise "an ini file cannot hold a carriage return or a NUL" if bare.match?(/[\r\0]/)

    escapes = { "\\" => "\\\\", '"' => '\\"', "\n" => "\\n", "\t" => "\\t" }
    "\"#{bare.gsub(/[\\"\n\t]/, escapes)}\""
  end

  # A section or a key. A Director's schema would let through a name with one good line.
  def ini_name(name)
    return name if name.to_s.match?(/\A[A-Za-z][A-Za-z0-9-]*( "[^"\\\r\n\0]+")?\z/)

    raise "`cloud-config` or `overrides` has a section or a key that an ini file cannot hold"
  end

  # One word for a shell, in pieces that are each as long as one way of quoting allows.
  def shell(value)
    rest = text(value)
    raise "a shell script cannot hold a NUL" if rest.include?("\0")
    return "''" if rest.empty?

    word = +""
    until rest.empty?
      bare = rest[%r{\A[-+./:@\]_0-9A-Za-z]*}]
      single = rest[/\A\^?[^'^\\]*/]
      double = rest[/\A[^`$!^]*/]
      piece = [bare, single, double].max_by(&:length)
      word << case piece
              when bare then piece
              when single then "'#{piece}'"
              else "\"#{piece.gsub(/["\\]/) { |special| "\\#{special}" }}\""
              end
      rest = rest.delete_prefix(piece)
    end
    word
  end

  # Versions of JSON.pretty_generate disagree on empty collections.
  def json(value, indent = "")
    return fit_for_yaml(JSON.generate(value)) unless value.is_a?(Enumerable) && value.count.positive?

    inner = "#{indent}  "
    if value.is_a?(Hash)
      members = value.map { |key, member| "#{inner}#{json(key.to_s)}: #{json(member, inner)}" }
      "{\n#{members.join(",\n")}\n#{indent}}"
    else
      items = value.map { |item| inner + json(item, inner) }
      "[\n#{items.join(",\n")}\n#{indent}]"
    end
  end

  # Azure reads its JSON as YAML, which forbids some characters and takes others for line breaks.
  def fit_for_yaml(json)
    json.gsub(/[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/) { |char| format("\\u%04x", char.ord) }
  end

  def yaml_string(value)
    json(text(value))
  end
end
