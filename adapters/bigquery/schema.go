package bigquery

import (
	"slices"
	"strings"

	"github.com/holdfast-gcp/holdfast/adapters/driver"
	"github.com/holdfast-gcp/holdfast/engine"
)

// inColumns starts the path by which an annotation names an attribute of every column.
const inColumns = "spec.schema.fields."

// schema is a table's columns, which the manifest holds as JSON text.
var schema = driver.Field{Type: driver.String, Convert: &driver.Conversion{
	Encode: func(value any) (any, error) {
		if value == "" {
			return nil, nil
		}
		columns, err := parse[[]driver.JSON](value, "a JSON list of columns")
		return driver.JSON{"fields": driver.AsList(columns)}, err
	},
	Decode: func(value any) any {
		live, _ := value.(driver.JSON)
		return format(driver.Items(live, "fields"))
	},
}}

// synonyms compare the attributes of a column that have several spellings.
var synonyms = map[string]func(a, b string) bool{
	"name": strings.EqualFold,
	"type": driver.Synonyms("INTEGER INT64", "FLOAT FLOAT64", "BOOLEAN BOOL", "RECORD STRUCT", "NUMERIC DECIMAL", "BIGNUMERIC BIGDECIMAL"),
	"mode": func(a, b string) bool {
		return strings.TrimPrefix(strings.ToUpper(a), "NULLABLE") == strings.TrimPrefix(strings.ToUpper(b), "NULLABLE")
	},
}

// enforced are the attributes that a column must not have unless the manifest
// gives them. BigQuery fills in others, such as collation, from the dataset.
var enforced = []string{"mode", "description", "defaultValueExpression", "maxLength", "precision", "scale", "fields", "policyTags", "dataPolicies"}

// aligner rewrites wanted columns to be the live ones wherever they mean the
// same, so that what still differs is a real difference.
type aligner struct {
	r *driver.Resource
	// derived is set where BigQuery adds columns of its own.
	derived bool
}

func alignSchema(r *driver.Resource, path string) {
	wanted := driver.Block(r.Want, path)
	if wanted == nil {
		return
	}
	query := driver.Text(r.Want, "view.query")
	keepsQuery := query == "" || driver.SameTrimmed(query, driver.Text(r.Live, "view.query"))
	a := aligner{r, isView(r.Live) && keepsQuery || driver.Get(r.Live, external+".hivePartitioningOptions") != nil}
	wanted["fields"] = a.columns(driver.Items(wanted, "fields"), driver.Items(r.Live, path+".fields"))
}

// columns keeps the live order, which no update can change, and puts new columns last.
func (a aligner) columns(wanted, live []driver.JSON) []any {
	var aligned []driver.JSON
	for _, existing := range live {
		i := slices.IndexFunc(wanted, func(column driver.JSON) bool {
			return strings.EqualFold(driver.Text(column, "name"), driver.Text(existing, "name"))
		})
		if i >= 0 {
			aligned = append(aligned, a.column(wanted[i], existing))
			wanted = slices.Delete(wanted, i, i+1)
		} else if a.derived {
			aligned = append(aligned, existing)
		}
	}
	return driver.AsList(append(aligned, wanted...))
}

func (a aligner) column(wanted, live driver.JSON) driver.JSON {
	for attribute, same := range synonyms {
		if same(driver.Text(wanted, attribute), driver.Text(live, attribute)) {
			copyField(wanted, live, attribute)
		}
	}
	for attribute, value := range live {
		if wanted[attribute] == nil && !slices.Contains(enforced, attribute) {
			wanted[attribute] = value
		}
	}
	for attribute, none := range map[string]any{"policyTags": driver.JSON{"names": []any{}}, "dataPolicies": []any{}} {
		if a.r.Ignores(engine.Path(inColumns + attribute)) {
			copyField(wanted, live, attribute)
		} else if wanted[attribute] == nil && live[attribute] != nil {
			wanted[attribute] = none // left out of an update, it would stay
		}
	}
	if wanted["fields"] != nil {
		wanted["fields"] = a.columns(driver.Items(wanted, "fields"), driver.Items(live, "fields"))
	}
	return wanted
}
