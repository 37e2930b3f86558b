variable "region" {
  type = "string"
}

variable "timeout" {
  description = "Seconds that a worker may hold a job"
}
