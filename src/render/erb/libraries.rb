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
