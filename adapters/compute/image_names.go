package compute

import (
	"context"
	"path"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

// sourceImageRef is a reference to an image. An external one stays as it is
// written until resolveSourceImage, since a short name may be a family's.
func sourceImageRef(to string) driver.Field {
	return driver.Field{To: to, Ref: "ComputeImage", As: "{status.selfLink}", Same: couldBeImage, Immutable: true}
}

// imageName is any way to write an image, taken apart.
type imageName struct {
	// project is empty where the spelling leaves it out.
	project, id string
	// With neither of these, id may be a family's or an image's.
	family, exact bool
}

func parseImageName(spelled string) imageName {
	name := imageName{id: path.Base(spelled)}
	rest, family := strings.CutSuffix(path.Dir(spelled), "family")
	name.family = family && (rest == "" || strings.HasSuffix(rest, "/"))
	name.exact = !name.family && strings.Contains(spelled, "global/images/")
	if _, inProject, linked := strings.Cut("/"+spelled, "/projects/"); linked {
		name.project, _, _ = strings.Cut(inProject, "/")
	} else if first, _, several := strings.Cut(spelled, "/"); several && first != "global" && first != "family" {
		name.project = first
	}
	return name
}

// couldBeImage reports whether a name can have led to the live image. A family
// moves on to newer images, and what was made from an older one is still right.
func couldBeImage(want, live string) bool {
	w, l := parseImageName(want), parseImageName(live)
	switch {
	case want == "" || live == "" || w.project != "" && l.project != "" && w.project != l.project:
		return false
	case w.exact || l.family:
		return w.id == l.id
	}
	// One of Google's images cannot have come from the name of another system.
	return w.project != "" || l.project == "" || publicProjectOf(l.id) != l.project || publicProjectOf(w.id) == l.project
}

func publicProjectOf(id string) string {
	for _, public := range publicImageProjects {
		if strings.HasPrefix(id, public.word) {
			return public.project
		}
	}
	return ""
}

// publicImageProjects are where Google's images are, by a word in their names.
// The first to match wins.
var publicImageProjects = []struct{ word, project string }{
	{"sql-", "windows-sql-cloud"}, {"windows", "windows-cloud"},
	{"centos", "centos-cloud"}, {"fedora-coreos", "fedora-coreos-cloud"}, {"cos-", "cos-cloud"},
	{"debian", "debian-cloud"}, {"opensuse", "opensuse-cloud"}, {"sles", "suse-cloud"},
	{"rhel", "rhel-cloud"}, {"rocky-linux", "rocky-linux-cloud"},
	{"ubuntu-pro", "ubuntu-os-pro-cloud"}, {"ubuntu", "ubuntu-os-cloud"},
}

// candidates lists the links that the name may stand for, the nearest first.
func (n imageName) candidates(ownProject string) (links []string) {
	projects := []string{n.project}
	if n.project == "" {
		projects[0] = ownProject
		if public := publicProjectOf(n.id); public != "" && !n.exact {
			projects = append(projects, public)
		}
	}
	for _, project := range projects {
		if !n.family {
			links = append(links, "projects/"+project+"/global/images/"+n.id)
		}
		if !n.exact {
			links = append(links, "projects/"+project+"/global/images/family/"+n.id)
		}
	}
	return links
}

// resolveSourceImage replaces a short name in a create's body with the first
// image or family that exists. The last is sent unseen, for the API to judge.
func resolveSourceImage(ctx context.Context, r *driver.Resource, body driver.JSON, field string) error {
	spelled := driver.Text(body, field)
	if spelled == "" {
		return nil
	}
	links := parseImageName(spelled).candidates(r.Expand("{project}"))
	for i, link := range links {
		driver.Put(body, field, link)
		if i == len(links)-1 {
			break
		}
		method := "images.get"
		if parseImageName(link).family {
			method = "images.getFromFamily"
		}
		if _, err := r.Call(ctx, driver.Call{Method: method, Name: link}); engine.ClassOf(err) != engine.NotFound {
			return err
		}
	}
	return nil
}

// createFromSourceImage creates a disk or an image.
func createFromSourceImage(ctx context.Context, r *driver.Resource) (driver.Result, error) {
	call := r.CreateCall()
	if err := resolveSourceImage(ctx, r, call.Body, "sourceImage"); err != nil {
		return driver.Result{}, err
	}
	return r.Call(ctx, call)
}
