// Says what gcfg makes of many texts, for the tests that compare jobsmith's ini parser with it.
//
//	GO111MODULE=off GOPATH=/usr/share/gocode go build -o batch tests/gcfg/batch.go
//	./batch files|values <TEXTS
//
// TEXTS is a JSON list of strings. It prints a JSON list with one answer for each.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"reflect"
	"strings"
	"time"

	"gopkg.in/gcfg.v1"
	"gopkg.in/gcfg.v1/scanner"
	"gopkg.in/gcfg.v1/token"
)

// names lists, in lower case, the words of a file that could name a section or a key.
func names(text string) (sections, keys []string) {
	var s scanner.Scanner
	files := token.NewFileSet()
	s.Init(files.AddFile("", files.Base(), len(text)), []byte(text), nil, 0)
	for previous := token.EOL; previous != token.EOF; {
		_, current, word := s.Scan()
		if current == token.IDENT && previous == token.LBRACK {
			sections = appendNew(sections, strings.ToLower(word))
		} else if current == token.IDENT {
			keys = appendNew(keys, strings.ToLower(word))
		}
		previous = current
	}
	return sections, keys
}

func appendNew(list []string, name string) []string {
	for _, known := range list {
		if known == name {
			return list
		}
	}
	return append(list, name)
}

// structOf is a struct with one field of the given type for each name.
func structOf(names []string, field reflect.Type) reflect.Type {
	var fields []reflect.StructField
	for index, name := range names {
		fields = append(fields, reflect.StructField{
			Name: fmt.Sprintf("Field%d", index),
			Type: field,
			Tag:  reflect.StructTag(fmt.Sprintf("gcfg:%q", name)),
		})
	}
	return reflect.StructOf(fields)
}

// readFile gives section, subsection ("" for none), key and values, or nil if gcfg refuses it.
// Each key is read as a list, which a name alone empties.
func readFile(text string) any {
	sections, keys := names(text)
	section := reflect.PointerTo(structOf(keys, reflect.TypeOf(&[]string{})))
	config := reflect.New(structOf(sections, reflect.MapOf(reflect.TypeOf(""), section)))
	if gcfg.ReadStringInto(config.Interface(), text) != nil {
		return nil
	}
	file := map[string]any{}
	for index, name := range sections {
		subsections := map[string]any{}
		for entry := config.Elem().Field(index).MapRange(); entry.Next(); {
			lists := map[string][]string{}
			for position, key := range keys {
				if list := entry.Value().Elem().Field(position).Interface().(*[]string); list != nil {
					lists[key] = append([]string{}, *list...)
				}
			}
			subsections[entry.Key().String()] = lists
		}
		file[name] = subsections
	}
	return file
}

var quoter = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// readAs adds to answer what gcfg stores in a field of type T, unless it refuses the text.
func readAs[T any](text string, answer map[string]string) {
	var config struct{ Section struct{ Key T } }
	if gcfg.ReadStringInto(&config, "[section]\nkey=\""+quoter.Replace(text)+"\"") == nil {
		answer[fmt.Sprintf("%T", config.Section.Key)] = fmt.Sprint(config.Section.Key)
	}
}

// readValue maps each type that takes the text to the value. For a duration, that is left empty.
func readValue(text string) any {
	answer := map[string]string{}
	for _, read := range []func(string, map[string]string){
		readAs[bool],
		readAs[int], readAs[int8], readAs[int16], readAs[int32], readAs[int64],
		readAs[uint], readAs[uint8], readAs[uint16], readAs[uint32], readAs[uint64],
	} {
		read(text, answer)
	}
	if _, err := time.ParseDuration(text); err == nil {
		answer["duration"] = ""
	}
	return answer
}

func main() {
	log.SetFlags(0)
	modes := map[string]func(string) any{"files": readFile, "values": readValue}
	if len(os.Args) != 2 || modes[os.Args[1]] == nil {
		log.Fatal("usage: batch files|values <TEXTS")
	}
	var texts []string
	if err := json.NewDecoder(os.Stdin).Decode(&texts); err != nil {
		log.Fatal(err)
	}
	answers := []any{}
	for _, text := range texts {
		answers = append(answers, modes[os.Args[1]](text))
	}
	if err := json.NewEncoder(os.Stdout).Encode(answers); err != nil {
		log.Fatal(err)
	}
}
