package sandboxctl

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"
)

// JSON is a decoded request or answer.
type JSON = map[string]any

// Call makes one Google REST call, such as GET
// "pubsub.googleapis.com/v1/projects/p/topics/t", and returns its answer as it
// is. The body is nil, a string of JSON, or a value to encode.
func (c *Client) Call(ctx context.Context, method, address string, body any) (JSON, error) {
	u, err := parse(address)
	if err != nil {
		return nil, err
	}
	var answer JSON
	err = c.send(ctx, method, u.Host, u.RequestURI(), body, &answer)
	return answer, err
}

// Get reads a resource or a page of a list.
func (c *Client) Get(ctx context.Context, address string) (JSON, error) {
	return c.Call(ctx, http.MethodGet, address, nil)
}

// Do is Call, and if the answer is an operation, waits for it and returns its
// final state. A failed operation is an *Error.
func (c *Client) Do(ctx context.Context, method, address string, body any) (JSON, error) {
	answer, err := c.Call(ctx, method, address, body)
	if err != nil || method == http.MethodGet {
		return answer, err
	}
	poll := operationAddress(address, answer)
	if poll == "" {
		return answer, nil
	}
	for pause := time.Duration(0); !finished(answer); pause = 10 * time.Millisecond {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
		if answer, err = c.Get(ctx, poll); err != nil {
			return nil, err
		}
	}
	if failure, failed := answer["error"]; failed {
		code, _ := answer["httpErrorStatusCode"].(float64)
		return answer, &Error{Code: int(code), Message: fmt.Sprint("operation failed: ", failure)}
	}
	return answer, nil
}

var apiRoot = regexp.MustCompile(`^.*?/v\d\w*/`)

// operationAddress returns where to poll answer, or "" if it is no operation.
func operationAddress(called string, answer JSON) string {
	name, _ := answer["name"].(string)
	link, _ := answer["selfLink"].(string)
	switch {
	case strings.Contains(link, "/operations/"):
		return link
	case strings.Contains("/"+name, "/operations/"):
		return apiRoot.FindString(called) + name
	case answer["kind"] == "dns#operation":
		zone, _, _ := strings.Cut(called, "?")
		return fmt.Sprint(zone, "/operations/", answer["id"])
	}
	return ""
}

func finished(operation JSON) bool {
	status, _ := operation["status"].(string)
	return operation["done"] == true || strings.EqualFold(status, "done")
}

// Publish sends raw messages to a topic, "projects/P/topics/T". Message faults
// do not touch them.
func (c *Client) Publish(ctx context.Context, topic string, messages ...[]byte) error {
	batch := make([]JSON, len(messages))
	for i, data := range messages {
		batch[i] = JSON{"data": data}
	}
	_, err := c.Call(ctx, http.MethodPost, "pubsub.googleapis.com/v1/"+topic+":publish", JSON{"messages": batch})
	return err
}

// PutObject stores an empty object in a bucket.
func (c *Client) PutObject(ctx context.Context, bucket, name string) error {
	_, err := c.Call(ctx, http.MethodPost, "storage.googleapis.com/storage/v1/b/"+bucket+"/o", JSON{"name": name})
	return err
}
