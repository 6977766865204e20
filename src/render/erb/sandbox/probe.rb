# Prints, with a NUL between them: a greeting, this Ruby's path, whether it can make system calls,
# the folders of the user's gems, and each folder that it loads code from. It does not load
# RubyGems, which would take longer than the rest of its start.

require "rbconfig"

config = RbConfig::CONFIG
home = ENV["HOME"].to_s
version = File.join("ruby", config["ruby_version"])
gems = ENV.values_at("GEM_HOME", "GEM_PATH").compact.flat_map { |list| list.split(":") }
gems << File.join(home, ".gem", version)
gems << File.join(ENV["XDG_DATA_HOME"] || File.join(home, ".local/share"), "gem", version)
gems = gems.select { |folder| File.directory?(folder) }.map { |folder| File.expand_path(folder) }

# Only these parts hold code. A gem folder may also hold the user's credentials.
code = gems.product(%w[gems specifications extensions]).map { |parts| File.join(parts) }
shared = %w[gems rubygems rubygems-integration].map { |name| File.join(config["datadir"], name) }
native = ENV["LD_LIBRARY_PATH"].to_s.split(":")
folders = $LOAD_PATH + config.values_at("libdir", "rubylibprefix") + native + shared + code
folders.select! { |folder| folder.start_with?("/") }

print ["jobsmith", RbConfig.ruby, respond_to?(:syscall, true), gems.join(":"), *folders].join("\0")
