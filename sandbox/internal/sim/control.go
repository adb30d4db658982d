package sim

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
)

// controlRoutes serves what is not Google's API: /sandbox/ and the metadata server.
func (cloud *Cloud) controlRoutes() *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /computeMetadata/v1/{entry...}", cloud.serveMetadata)
	for pattern, handle := range map[string]func(*http.Request) (any, error){
		"GET /sandbox/calls":                        cloud.listCalls,
		"GET /sandbox/calls/count":                  func(*http.Request) (any, error) { return len(cloud.calls), nil },
		"GET /sandbox/faults":                       func(*http.Request) (any, error) { return cloud.faults.Faults, nil },
		"PUT /sandbox/faults":                       withBody(cloud.setFaults),
		"POST /sandbox/grants":                      withBody(cloud.grant),
		"DELETE /sandbox/grants":                    withBody(cloud.revoke),
		"POST /sandbox/tokens":                      withBody(cloud.mintToken),
		"POST /sandbox/projects/{project}/shutdown": cloud.shutDownProject,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, req *http.Request) {
			var answer any
			var err error
			cloud.locked(func() { answer, err = handle(req) })
			if err != nil {
				writeJSON(w, http.StatusBadRequest, Invalid("%v", err).body(""))
				return
			}
			writeJSON(w, http.StatusOK, answer)
		})
	}
	return mux
}

func withBody[T any](handle func(T) (any, error)) func(*http.Request) (any, error) {
	return func(req *http.Request) (any, error) {
		var body T
		decoder := json.NewDecoder(req.Body)
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&body); err != nil {
			return nil, fmt.Errorf("reading the body: %w", err)
		}
		return handle(body)
	}
}

func (cloud *Cloud) listCalls(req *http.Request) (any, error) {
	since, err := strconv.Atoi(cmp.Or(req.URL.Query().Get("since"), "0"))
	if err != nil || since < 0 {
		return nil, errors.New("since must be a number of calls")
	}
	return cloud.calls[min(since, len(cloud.calls)):], nil
}

func (cloud *Cloud) setFaults(config sandboxctl.Faults) (any, error) {
	f, err := newFaults(config)
	if err == nil {
		cloud.faults = f
	}
	return config, err
}

func (cloud *Cloud) grant(grant sandboxctl.Grant) (any, error) {
	if grant.Account == "" || grant.Project == "" || grant.Access != sandboxctl.Read && grant.Access != sandboxctl.Write {
		return nil, errors.New(`a grant needs an account, a project, and the access "read" or "write"`)
	}
	if !slices.Contains(cloud.grants[grant.Account], grant) {
		cloud.grants[grant.Account] = append(cloud.grants[grant.Account], grant)
	}
	return grant, nil
}

func (cloud *Cloud) revoke(grant sandboxctl.Grant) (any, error) {
	at := slices.Index(cloud.grants[grant.Account], grant)
	if at < 0 {
		return nil, errors.New("there is no such grant")
	}
	cloud.grants[grant.Account] = slices.Delete(cloud.grants[grant.Account], at, at+1)
	return grant, nil
}

func (cloud *Cloud) mintToken(token sandboxctl.Token) (any, error) {
	token.Account = cmp.Or(token.Account, sandboxctl.DefaultAccount)
	token.Token = cloud.issueToken(token.Account)
	return token, nil
}

func (cloud *Cloud) shutDownProject(req *http.Request) (any, error) {
	c := cloud.ownCall()
	project := c.Find(resourceManager, "projects/"+req.PathValue("project"))
	if project == nil {
		return nil, errors.New("there is no such project")
	}
	project = project.Clone()
	project.Data.Merge(Object{"state": "DELETE_REQUESTED", "deleteTime": Now()})
	c.Save(project)
	return project.Data, nil
}
