# Merges a map of overrides over a file's settings. Maps merge deeply, null removes a key, and any other
# value replaces what was there. It needs escape.rb.
overrides = Module.new do
  extend self
  extend escape

  def merge(base, over, ignores_case)
    return over unless over.is_a?(Hash)

    entries = base.is_a?(Hash) ? base.to_a : []
    over.each do |key, value|
      found = position(entries.map(&:first), key, ignores_case)
      old = found && entries.delete_at(found).last
      entries.insert(found || entries.length, [key, merge(old, value, ignores_case)]) unless value.nil?
    end
    entries.to_h
  end

  # The name as it is spelt comes first.
  def position(names, name, ignores_case)
    exact = names.index { |other| other.to_s == name.to_s }
    return exact if exact || !ignores_case

    names.index { |other| folded(other) == folded(name) }
  end

  # In `VirtualCenter "host"`, the case of the subsection counts.
  def folded(name)
    first, blank, rest = name.to_s.partition(" ")
    first.downcase(:ascii) + blank + rest
  end

  # The text has one `[header]` or `key=value` to a line. It keeps its layout.
  def ini_file(text, over)
    return text unless given?(over)

    sections = text.lines.slice_before(/\A\[/).to_a
    over.each do |header, entries|
      found = position(sections.map { |lines| lines.first[/\A\[(.*)\]$/, 1] }, ini_name(header), true)
      if entries.nil?
        sections.delete_at(found) if found
      else
        lines = found ? sections[found] : add_section(sections, header)
        entries.each { |key, value| set(lines, key, value) }
      end
    end
    sections.join
  end

  def add_section(sections, header)
    sections.last << "\n" unless sections.empty? || sections.last.last == "\n"
    sections << ["[#{header}]\n"]
    sections.last
  end

  # Replaces every line of the key. A new key goes above the blank lines that end the section.
  def set(lines, key, value)
    start = "#{ini_name(key)}="
    of_key = ->(line) { line.downcase(:ascii).start_with?(start.downcase) }
    index = lines.index(&of_key) || (lines.rindex { |line| line != "\n" } + 1)
    lines.reject!(&of_key)
    lines.insert(index, *Array(value).map { |item| "#{start}#{ini(item)}\n" })
  end
end
