package engine

import (
	"context"
	"fmt"
	"strings"
)

// publishOutputs feeds the ConfigMaps and Secrets of an object that is about to
// be Ready, or is. It returns o, or the failure that takes its place.
func (p *pass) publishOutputs(ctx context.Context, o outcome) outcome {
	requested, err := requestedOutput(p.object, p.status(o.outputs))
	for _, output := range append(requested, o.secrets...) {
		if err == nil {
			err = p.e.source.Publish(ctx, p.object, output)
		}
	}
	if err == nil && len(o.secrets) == 0 {
		err = p.checkSecret(ctx)
	}
	if ClassOf(err) == Busy {
		return outcome{retry: true}
	}
	if err != nil {
		failure := reported(UpdateFailed, "%spublishing outputs: %v", updateFailedPrefix, err)
		failure.outputs, failure.retry, failure.final = o.outputs, true, true
		return failure
	}
	return o
}

// requestedOutput reads the annotations that copy status fields to a ConfigMap or Secret.
func requestedOutput(obj *Object, status JSON) ([]Output, error) {
	destination, fields := obj.Annotations[outputToAnnotation], commaList(obj.Annotations[outputFieldsAnnotation])
	if destination == "" && len(fields) == 0 {
		return nil, nil
	}
	kind, name, _ := strings.Cut(destination, "/")
	if kind != "ConfigMap" && kind != "Secret" || name == "" || len(fields) == 0 {
		return nil, fmt.Errorf("annotation %s must be ConfigMap/NAME or Secret/NAME, with %s listing status fields", outputToAnnotation, outputFieldsAnnotation)
	}

	output := Output{Secret: kind == "Secret", Name: name, Data: map[string]string{}}
	for _, field := range fields {
		key, path, renamed := strings.Cut(field, "=")
		if !renamed {
			key, path = field[strings.LastIndex(field, ".")+1:], field
		}
		var value any = JSON{"status": status}
		for step := range strings.SplitSeq(path, ".") {
			parent, _ := value.(JSON)
			value = parent[step]
		}
		switch value := value.(type) {
		case nil:
			return nil, fmt.Errorf("annotation %s: the object has no %s", outputFieldsAnnotation, path)
		case string:
			output.Data[key] = value
		default:
			output.Data[key] = writeNote(value)
		}
	}
	return []Output{output}, nil
}
