package cli

import (
	"github.com/spf13/cobra"

	"github.com/holdfast-gcp/holdfast/adapters"
	"github.com/holdfast-gcp/holdfast/state/cluster"
)

func crdsCommand() *cobra.Command {
	var kinds []string
	var operator bool
	cmd := &cobra.Command{
		Use:   "crds",
		Short: "Print the CRDs",
		Long: `Print the CustomResourceDefinitions of all kinds, and of ConfigConnector and the
other operator objects. With --kinds, print those of the named kinds only.`,
		Example: `  holdfast crds | kubectl apply --server-side -f -
  holdfast crds --kinds PubSubTopic,PubSubSubscription --operator`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			crds, err := CRDs(operator || len(kinds) == 0, kinds...)
			if err != nil {
				return err
			}
			_, err = cmd.OutOrStdout().Write(crds)
			return err
		},
	}
	cmd.Flags().StringSliceVar(&kinds, "kinds", nil, "print these kinds only")
	cmd.Flags().BoolVar(&operator, "operator", false, "with --kinds, add the operator objects")
	return cmd
}

// CRDs is "holdfast crds", which the sandbox installs too.
func CRDs(operator bool, kinds ...string) ([]byte, error) {
	catalog, err := adapters.Catalog()
	if err != nil {
		return nil, err
	}
	crds, err := catalog.CRDs(kinds...)
	if err == nil && operator {
		crds = append(crds, cluster.OperatorCRDs()...)
	}
	return crds, err
}
