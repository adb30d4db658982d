given:
  - {kind: SQLInstance, metadata: {name: shop}, spec: {databaseVersion: MYSQL_8_0, settings: {tier: db-f1-micro}}}
minimal:
  spec: {instanceRef: {external: shop}}
full:
  spec: {instanceRef: {name: shop}, resourceID: order_history, charset: utf8, collation: utf8_general_ci, deletionPolicy: DELETE}
read: {call: "GET sqladmin.googleapis.com/sql/v1beta4/{name}"}
created: {name: order_history, charset: utf8mb3}
status: {selfLink: "https://sqladmin.googleapis.com/sql/v1beta4/{name}"}
edit:
  spec: {charset: utf8mb4, collation: utf8mb4_bin}
edited: {charset: utf8mb4, collation: utf8mb4_bin}
drift:
  - {call: "PATCH sqladmin.googleapis.com/sql/v1beta4/{name}", body: {collation: utf8mb4_general_ci}}
lacks:
  asset feed: Cloud Asset has no type for databases
