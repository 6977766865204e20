# The parts of ActiveSupport that the Director has loaded.

class Object
  def blank? = respond_to?(:empty?) ? !!empty? : !self
  def present? = !blank?
  def presence = (self if present?)

  def try(*call, **options, &block)
    try!(*call, **options, &block) if call.empty? || respond_to?(call.first)
  end

  def try!(*call, **options, &block)
    return if nil?

    call.empty? ? instance_eval(&block) : public_send(*call, **options, &block)
  end
end

class String
  def blank? = !match?(/[^[:space:]]/)
end

class Hash
  def symbolize_keys = transform_keys { |key| key.try(:to_sym) || key }
  def stringify_keys = transform_keys(&:to_s)
  def deep_symbolize_keys = deep_transform_keys { |key| key.try(:to_sym) || key }
  def deep_stringify_keys = deep_transform_keys(&:to_s)
  def deep_merge(other, &pick) = dup.deep_merge!(other, &pick)

  def deep_transform_keys(&rename)
    inner = lambda do |value|
      next value.map(&inner) if value.is_a?(Array)

      value.is_a?(Hash) ? value.deep_transform_keys(&rename) : value
    end
    transform_keys(&rename).transform_values(&inner)
  end

  def deep_merge!(other, &pick)
    update(other) do |key, ours, theirs|
      next ours.deep_merge(theirs, &pick) if [ours, theirs].all?(Hash)

      pick ? pick.call(key, ours, theirs) : theirs
    end
  end
end
