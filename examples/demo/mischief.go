package main

import (
	"context"
	"fmt"

	"github.com/holdfast-gcp/holdfast/internal/sandboxctl"
)

// misdeed is a change made behind the controller's back.
type misdeed struct {
	title string
	// victim is the object that must repair it.
	victim string
	commit func(context.Context, *sandboxctl.Client) error
	// inspect reads from the cloud a value that must come back.
	inspect func(context.Context, *sandboxctl.Client) (string, error)
	want    string
}

const (
	firewall     = "compute.googleapis.com/compute/v1/projects/acme-network/global/firewalls/ssh-from-iap"
	subscription = "pubsub.googleapis.com/v1/projects/acme-prod/subscriptions/billing"
	project      = "cloudresourcemanager.googleapis.com/v1/projects/acme-qa"
	reviewer     = "roles/iam.securityReviewer"
	auditor      = "serviceAccount:auditor@acme-security.iam.gserviceaccount.com"
)

var mischief = []misdeed{
	{
		title:   "Someone opens SSH to the world",
		victim:  "ComputeFirewall vpc/ssh-from-iap",
		commit:  call("PATCH", firewall, `{"sourceRanges": ["0.0.0.0/0"]}`),
		inspect: field(firewall, "sourceRanges"),
		want:    "sourceRanges is [35.235.240.0/20]",
	},
	{
		title:   "Someone deletes production's subscription",
		victim:  "PubSubSubscription prod/billing",
		commit:  call("DELETE", subscription, nil),
		inspect: field(subscription, "topic"),
		want:    "topic is projects/acme-prod/topics/orders",
	},
	{
		title:  "Someone revokes the auditor's access",
		victim: "IAMPolicyMember qa/auditor-reviews",
		commit: func(ctx context.Context, cloud *sandboxctl.Client) error {
			return cloud.RemoveMember(ctx, project, reviewer, auditor)
		},
		inspect: func(ctx context.Context, cloud *sandboxctl.Client) (string, error) {
			policy, err := cloud.Policy(ctx, project)
			return fmt.Sprint("granted is ", policy.Has(reviewer, auditor)), err
		},
		want: "granted is true",
	},
}

func call(method, address string, body any) func(context.Context, *sandboxctl.Client) error {
	return func(ctx context.Context, cloud *sandboxctl.Client) error {
		_, err := cloud.Do(ctx, method, address, body)
		return err
	}
}

func field(address, name string) func(context.Context, *sandboxctl.Client) (string, error) {
	return func(ctx context.Context, cloud *sandboxctl.Client) (string, error) {
		live, err := cloud.Get(ctx, address)
		return fmt.Sprint(name, " is ", live[name]), err
	}
}

func (m misdeed) show(ctx context.Context, stage *stage, cloud *sandboxctl.Client) error {
	heading(m.title)
	if err := m.commit(ctx, cloud); err != nil {
		return err
	}
	err := stage.await(ctx, func(e event) bool {
		repaired := e.Reason == "DriftRepaired" && e.subject() == m.victim
		if repaired {
			fmt.Printf("  %s: %s\n", e.subject(), e.Message)
		}
		return repaired
	})
	if err != nil {
		return err
	}
	got, err := m.inspect(ctx, cloud)
	if err != nil {
		return err
	}
	fmt.Println("  Read back from the cloud:", got)
	if got != m.want {
		return fmt.Errorf("expected that %s", m.want)
	}
	return nil
}
