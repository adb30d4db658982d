VPCAccessConnector/subnet-connector:
  invalid: the connector and its subnet are in different regions
  refusal: must exist
