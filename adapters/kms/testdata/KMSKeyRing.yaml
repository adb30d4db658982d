minimal:
  spec: {location: global}
full:
  spec: {location: europe-west1, resourceID: Payments_2}
read: {call: "GET cloudkms.googleapis.com/v1/{name}"}
created: {name: projects/test-project/locations/europe-west1/keyRings/Payments_2}
status: {selfLink: "{name}"}
lacks:
  edit: A key ring has only a name.
  drift: A key ring has only a name.
  delete: The key ring stays, as it does with Config Connector.
  outside deletion: Cloud KMS does not let a deleted name be used again.
