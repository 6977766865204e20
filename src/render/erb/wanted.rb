# What Ruby wanted of a value, going by the exception. Ruby's own message would quote the value.

module Jobsmith
  module Wanted
    # By the name of the class, since its library may not be loaded.
    BY_CLASS = {
      "IPAddr::Error" => "an IP address or a CIDR range",
      "JSON::ParserError" => "JSON text",
      "OpenSSL::PKey::PKeyError" => "a key in PEM form",
      "OpenSSL::X509::CertificateError" => "a certificate in PEM form",
      "Psych::SyntaxError" => "YAML text",
      "URI::Error" => "a URL"
    }.freeze
    KINDS = { Array => "a list", Hash => "a map", String => "a string", Integer => "a number" }.freeze
    NOT_A_NUMBER = /\A(invalid value for (Integer|Float)\(\)|comparison of \w+ with |\w+ can't be coerced into (Integer|Float))/
    CONVERSION = /\Ano implicit conversion of \w+ into (Array|Hash|String)\z/

    class << self
      # A template may catch Ruby's error and raise its own.
      def by(error) = directly_by(error) || (directly_by(error.cause) if error.cause)

      private

      def directly_by(error)
        return with_method(error) if error.is_a?(NoMethodError)

        message = error.message.to_s.b
        return KINDS[Integer] if NOT_A_NUMBER.match?(message)
        return KINDS[Object.const_get(message[CONVERSION, 1])] if CONVERSION.match?(message)

        BY_CLASS.values_at(*error.class.ancestors.map(&:name)).compact.first
      end

      def with_method(error)
        return unless [*KINDS.keys, Float, TrueClass, FalseClass].include?(error.receiver.class)

        kinds = KINDS.select { |kind, _| kind.method_defined?(error.name) }.values
        kinds.join(" or ") if kinds.any?
      rescue ArgumentError
        nil
      end
    end
  end
end
