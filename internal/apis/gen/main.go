// Command gen writes the API tables: gen SOURCES DIR.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/internal/apis"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	if len(args) != 2 {
		return errors.New("usage: gen SOURCES DIR")
	}
	sources, err := readSources(args[0])
	if err != nil {
		return err
	}
	for id, collections := range sources {
		convert := fromDiscovery
		if protoServices[id] != "" {
			convert = fromProto
		}
		api, err := convert(id, collections)
		if err != nil {
			return fmt.Errorf("%s: %w", id, err)
		}
		if err := writeTable(args[1], api); err != nil {
			return err
		}
	}
	return nil
}

// readSources returns the wanted collections by API.
func readSources(path string) (map[string][]string, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	sources := map[string][]string{}
	for line := range strings.Lines(string(text)) {
		if words := strings.Fields(line); len(words) > 0 && words[0] != "#" {
			sources[words[0]] = append(sources[words[0]], words[1:]...)
		}
	}
	return sources, nil
}

// writeTable puts each method and schema on a line of its own, so that an API
// update reads well as a diff.
func writeTable(dir string, api *apis.API) error {
	methods, err := entryPerLine(api.Methods)
	if err != nil {
		return err
	}
	schemas, err := entryPerLine(api.Schemas)
	if err != nil {
		return err
	}
	table := fmt.Appendf(nil, "{\"id\":%q,\"host\":%q,\n\"methods\":{\n%s\n},\n\"schemas\":{\n%s\n}}\n", api.ID, api.Host, methods, schemas)
	return os.WriteFile(filepath.Join(dir, strings.Replace(api.ID, "/", ".", 1)+".json"), table, 0o644)
}

func entryPerLine[V any](entries map[string]V) ([]byte, error) {
	var lines [][]byte
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		value, err := json.Marshal(entries[name])
		if err != nil {
			return nil, err
		}
		lines = append(lines, fmt.Appendf(nil, "%q:%s", name, value))
	}
	return bytes.Join(lines, []byte(",\n")), nil
}
