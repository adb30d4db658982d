package compute

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"path"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
)

// samePortRange knows that the API answers "80" with "80-80".
func samePortRange(a, b string) bool { return a+"-"+a == b || b+"-"+b == a }

// frontendAddress reads an address, which for IPv6 may come with a prefix length.
func frontendAddress(text string) (netip.Addr, error) {
	address, _, _ := strings.Cut(text, "/")
	return netip.ParseAddr(address)
}

func sameFrontendAddress(a, b string) bool {
	x, errX := frontendAddress(a)
	y, errY := frontendAddress(b)
	return errX == nil && errY == nil && x == y
}

// matchFrontendAddress makes the two sides comparable. The API takes the name of a
// reserved address but answers with its number, and may leave out the IP version.
func matchFrontendAddress(ctx context.Context, r *driver.Resource) error {
	if live, err := frontendAddress(driver.Text(r.Live, "IPAddress")); err == nil && r.Live["ipVersion"] == nil {
		r.Live["ipVersion"] = map[bool]string{true: "IPV4", false: "IPV6"}[live.Is4()]
	}
	wanted := driver.Text(r.Want, "IPAddress")
	if _, err := frontendAddress(wanted); err == nil || wanted == "" {
		return nil
	}
	call := driver.Call{Method: "addresses.get", Name: reservedAddressName(r, wanted)}
	if strings.Contains(call.Name, "/global/") {
		call.Method = "globalAddresses.get"
	}
	reserved, err := r.Call(ctx, call)
	if err != nil {
		return fmt.Errorf("spec.ipAddress: %w", err)
	}
	r.Want["IPAddress"] = reserved.Answer["address"]
	return nil
}

// reservedAddressName completes a URL, a path or a bare id to a relative name.
func reservedAddressName(r *driver.Resource, spelled string) string {
	if _, rest, whole := strings.Cut(spelled, "projects/"); whole {
		return "projects/" + rest
	}
	if strings.Contains(spelled, "/") {
		return r.Expand("projects/{project}/") + spelled
	}
	return path.Join(r.Name(), "../../addresses", spelled)
}

// offeredAttachments lists the service attachments in the status of a Redis cluster
// or a Memorystore instance, as words of the form "connectionType=name".
func offeredAttachments(_, status driver.JSON) string {
	var words []string
	for _, list := range []string{"observedState.pscServiceAttachments", "observedState.pscAttachmentDetails"} {
		for _, offer := range driver.Items(status, list) {
			words = append(words, driver.Text(offer, "connectionType")+"="+driver.Text(offer, "serviceAttachment"))
		}
	}
	return strings.Join(words, " ")
}

// attachmentByType chooses among the offeredAttachments. It is never decoded,
// since the result is exported as a serviceAttachmentRef.
var attachmentByType = driver.Conversion{Encode: func(value any) (any, error) {
	block, _ := value.(driver.JSON)
	offered, wanted := driver.Text(block, "offered"), driver.Text(block, "connectionType")
	if !strings.Contains(offered, "=") {
		return nil, errors.New("needs a reference by name; for an external instance, use target.serviceAttachmentRef")
	}
	for offer := range strings.FieldsSeq(offered) {
		if name, found := strings.CutPrefix(offer, wanted+"="); found {
			return name, nil
		}
	}
	return nil, fmt.Errorf("no service attachment has the connectionType %q", wanted)
}}
