// Reads an ini file with gcfg, the library that Kubernetes' cloud providers read theirs with.
//
//	GO111MODULE=off GOPATH=/usr/share/gocode go build -o reader tests/gcfg/reader.go
//	./reader PROVIDER FILE
//
// It prints a JSON object from "Section.key" or "Section.subsection.key" to the value, which is
// Go's zero value for a key that the file leaves out. If gcfg refuses the syntax, a key or a value's
// type, it exits with 1.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"reflect"
	"strings"

	"gopkg.in/gcfg.v1"
)

// A section lists its keys by their type in the provider, separated by spaces.
type section struct {
	name                   string
	hasSubsections         bool // as in [VirtualCenter "host"]
	texts, booleans, lists string
}

// The keys that the built-in job writes. Add a key here when the job, or a case, gains one.
var providers = map[string][]section{
	"aws": {{name: "Global", texts: "KubernetesClusterID"}},
	"gce": {{
		name:     "Global",
		texts:    "project-id network-name network-project-id subnetwork-name token-url",
		booleans: "multizone regional",
		lists:    "node-tags",
	}},
	"openstack": {
		{
			name: "Global",
			texts: `auth-url username password tenant-id tenant-name trust-id domain-id domain-name
				region ca-file application-credential-id application-credential-name
				application-credential-secret os-endpoint-type`,
		},
		{name: "Networking", lists: "internal-network-name"},
		{name: "BlockStorage", texts: "bs-version", booleans: "trust-device-path ignore-volume-az"},
	},
	"vsphere": {
		{
			name: "Global",
			texts: `user password server port datacenter datastore working-dir vm-uuid cluster-id
				ca-file thumbprint secret-name secret-namespace`,
			booleans: "insecure-flag",
		},
		{
			name:           "VirtualCenter",
			hasSubsections: true,
			texts:          "user password port datacenters",
			booleans:       "insecure-flag",
		},
		{name: "Labels", texts: "topology-categories"},
		{name: "Disk", texts: "scsicontrollertype"},
		{name: "Workspace", texts: "resourcepool-path"},
	},
}

// goType is the type that gcfg fills for a section: a struct with one tagged field for each key.
func (s section) goType() reflect.Type {
	var fields []reflect.StructField
	add := func(keys string, zero any) {
		for _, key := range strings.Fields(keys) {
			fields = append(fields, reflect.StructField{
				Name: fmt.Sprintf("Key%d", len(fields)),
				Type: reflect.TypeOf(zero),
				Tag:  reflect.StructTag(fmt.Sprintf("gcfg:%q", key)),
			})
		}
	}
	add(s.texts, "")
	add(s.booleans, false)
	add(s.lists, []string{})
	if s.hasSubsections {
		return reflect.MapOf(reflect.TypeOf(""), reflect.PointerTo(reflect.StructOf(fields)))
	}
	return reflect.StructOf(fields)
}

// collect adds the keys of one filled section to values.
func collect(values map[string]any, prefix string, filled reflect.Value) {
	for index := 0; index < filled.NumField(); index++ {
		value := filled.Field(index).Interface()
		if list, isList := value.([]string); isList && list == nil {
			value = []string{} // JSON would have null for it.
		}
		values[prefix+"."+filled.Type().Field(index).Tag.Get("gcfg")] = value
	}
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 || providers[os.Args[1]] == nil {
		log.Fatal("usage: reader aws|gce|openstack|vsphere FILE")
	}
	sections := providers[os.Args[1]]
	var fields []reflect.StructField
	for _, s := range sections {
		fields = append(fields, reflect.StructField{Name: s.name, Type: s.goType()})
	}
	config := reflect.New(reflect.StructOf(fields))

	file, err := os.Open(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	// The providers call ReadInto, which refuses a byte order mark. ReadFileInto would skip it.
	if err := gcfg.ReadInto(config.Interface(), file); err != nil {
		log.Fatal(err)
	}

	values := map[string]any{}
	for _, s := range sections {
		filled := config.Elem().FieldByName(s.name)
		if !s.hasSubsections {
			collect(values, s.name, filled)
			continue
		}
		for entry := filled.MapRange(); entry.Next(); {
			collect(values, s.name+"."+entry.Key().String(), entry.Value().Elem())
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(values); err != nil {
		log.Fatal(err)
	}
}
