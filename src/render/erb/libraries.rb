# What templates may use without `require`, because the Director has it loaded.

# Ruby starts far faster without RubyGems, so that is loaded only once a `require` needs it.
module Kernel
  alias_method :require_without_gems, :require

  private def require(feature)
    require_without_gems(feature)
  rescue LoadError
    raise if defined?(::Gem)

    require_without_gems("rubygems")
    require(feature)
  end
end

require "erb"
require "json"
require "ostruct"

module Jobsmith
  module Libraries
    # Each library, with the words in a template that call for it.
    MENTIONS = {
      "yaml" => %w[YAML Psych to_yaml yaml],
      "shellwords" => %w[Shellwords shellescape shelljoin shellsplit],
      "base64" => %w[Base64 base64],
      "digest" => %w[Digest],
      "openssl" => %w[OpenSSL openssl],
      "securerandom" => %w[SecureRandom],
      "ipaddr" => %w[IPAddr ipaddr],
      "socket" => %w[Socket Addrinfo],
      "uri" => %w[URI uri],
      "cgi" => %w[CGI cgi],
      "set" => %w[Set to_set],
      "time" => %w[Time Date DateTime],
      "pathname" => %w[Pathname],
      "fileutils" => %w[FileUtils],
      "tempfile" => %w[Tempfile],
      "stringio" => %w[StringIO],
      "zlib" => %w[Zlib],
      "bigdecimal" => %w[BigDecimal],
      "rubygems" => %w[Gem],
      "bcrypt" => %w[BCrypt bcrypt],
      "unix_crypt" => %w[UnixCrypt unix_crypt]
    }.freeze

    LIBRARY_OF = MENTIONS.flat_map { |library, words| words.product([library]) }.to_h.freeze
    @missing = []
    @pending = MENTIONS.keys

    class << self
      # Loads before the fork, so that each library is loaded once for all jobs.
      def load_for(code)
        @pattern ||= /\b#{Regexp.union(MENTIONS.values_at(*@pending).flatten)}\b/
        (code.scan(@pattern).map(&LIBRARY_OF) & @pending).each do |library|
          @pending.delete(library)
          @pattern = nil
          require library
        rescue LoadError
          @missing << library
        end
      end

      # The library that the Director has and this Ruby lacks, if that is what `word` belongs to.
      def missing(word)
        ([LIBRARY_OF[word.to_s], word.to_s] & @missing).first
      end
    end
  end
end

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
