variable "job_timeout" {
  description = "Seconds that a worker may hold a job"
  default     = 45
}

variable "paging" {
  description = "Whether to create the topic that pages people"
  default     = true
}
