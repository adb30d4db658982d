given:
  - {kind: ComputeFirewallPolicy, metadata: {name: baseline}, spec: {organizationRef: {external: organizations/100000000001}, shortName: baseline}}
minimal:
  spec: {firewallPolicyRef: {name: baseline}, attachmentTargetRef: {external: organizations/100000000001}}
full:
  spec: {firewallPolicyRef: {name: baseline}, attachmentTargetRef: {kind: Folder, external: "300000000003"}}
read: {call: "GET compute.googleapis.com/compute/v1/{parent}"}
created: {associations: [{name: minimal, attachmentTarget: organizations/100000000001}, {name: full, attachmentTarget: folders/300000000003}]}
status: {shortName: baseline}
remove:
  - {call: "POST compute.googleapis.com/compute/v1/{parent}/removeAssociation?name=full"}
deleted: {associations: [{name: minimal}]}
lacks:
  edit: An association cannot be changed.
  drift: An association cannot be changed.
